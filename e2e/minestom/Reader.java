import java.util.HexFormat;
import net.minestom.server.MinecraftServer;
import net.minestom.server.entity.MetadataDef;
import net.minestom.server.network.ConnectionState;
import net.minestom.server.network.NetworkBuffer;
import net.minestom.server.network.packet.PacketVanilla;

/** Prints what Minestom reads in each argument, a play packet in hex, and how many bytes it leaves. */
public class Reader {
    public static void main(String[] args) {
        MinecraftServer.init();
        for (String hex : args) {
            byte[] payload = HexFormat.of().parseHex(hex);
            NetworkBuffer buffer = NetworkBuffer.wrap(payload, 0, payload.length, MinecraftServer.process());
            Object packet = PacketVanilla.SERVER_PACKET_PARSER.parse(ConnectionState.PLAY, buffer.read(NetworkBuffer.VAR_INT), buffer);
            System.out.println("read, leaving " + buffer.readableBytes() + ": " + packet);
        }
        System.out.println("the marker flag has the index " + MetadataDef.ArmorStand.IS_MARKER.index());
        System.exit(0);
    }
}
