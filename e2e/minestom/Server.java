import java.net.InetSocketAddress;
import java.util.Set;
import net.minestom.server.Auth;
import net.minestom.server.MinecraftServer;
import net.minestom.server.coordinate.Pos;
import net.minestom.server.entity.Player;
import net.minestom.server.event.GlobalEventHandler;
import net.minestom.server.event.player.AsyncPlayerConfigurationEvent;
import net.minestom.server.event.player.PlayerChatEvent;
import net.minestom.server.instance.InstanceContainer;
import net.minestom.server.instance.block.Block;

/** A flat world on loopback, which answers chat with who it takes the player to be. */
public class Server {
    /** The arguments are the forwarding, its secret and the port. */
    public static void main(String[] args) {
        MinecraftServer server = MinecraftServer.init(
            args[0].equals("velocity") ? new Auth.Velocity(args[1]) : new Auth.Bungee(Set.of(args[1])));
        InstanceContainer world = MinecraftServer.getInstanceManager().createInstanceContainer();
        world.setGenerator(unit -> unit.modifier().fillHeight(0, 64, Block.STONE));
        GlobalEventHandler events = MinecraftServer.getGlobalEventHandler();
        events.addListener(AsyncPlayerConfigurationEvent.class, event -> {
            event.setSpawningInstance(world);
            event.getPlayer().setRespawnPoint(new Pos(0.5, 64, 0.5));
        });
        events.addListener(PlayerChatEvent.class, event -> {
            Player player = event.getPlayer();
            InetSocketAddress from = (InetSocketAddress) player.getPlayerConnection().getRemoteAddress();
            player.sendMessage(String.join(" ", "you are", player.getUuid().toString(), player.getSkin().textures(),
                from.getHostString(), "at x=" + player.getPosition().x(), event.getRawMessage()));
        });
        server.start("127.0.0.1", Integer.parseInt(args[2]));
    }
}
