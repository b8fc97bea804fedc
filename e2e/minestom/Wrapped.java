import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Properties;
import net.minestom.server.Auth;
import net.minestom.server.MinecraftServer;
import net.minestom.server.coordinate.Pos;
import net.minestom.server.event.GlobalEventHandler;
import net.minestom.server.event.player.AsyncPlayerConfigurationEvent;
import net.minestom.server.event.player.PlayerChatEvent;
import net.minestom.server.instance.InstanceContainer;
import net.minestom.server.instance.block.Block;

/** A flat world in online mode that is set up as vanilla is: by server.properties and Java flags. */
public class Wrapped {
    public static void main(String[] args) throws Exception {
        Properties settings = new Properties();
        settings.load(Files.newInputStream(Path.of("server.properties")));
        // Without the flag this fails, rather than ask Mojang.
        String sessions = Objects.requireNonNull(System.getProperty("minecraft.api.session.host"));
        System.setProperty("minestom.auth.url", sessions + "/session/minecraft/hasJoined");

        MinecraftServer server = MinecraftServer.init(new Auth.Online());
        InstanceContainer world = MinecraftServer.getInstanceManager().createInstanceContainer();
        world.setGenerator(unit -> unit.modifier().fillHeight(0, 64, Block.STONE));
        GlobalEventHandler events = MinecraftServer.getGlobalEventHandler();
        events.addListener(AsyncPlayerConfigurationEvent.class, event -> {
            event.setSpawningInstance(world);
            event.getPlayer().setRespawnPoint(new Pos(0.5, 64, 0.5));
        });
        events.addListener(PlayerChatEvent.class, event -> event.getPlayer().sendMessage("you are " + event.getPlayer().getUuid()));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("Saved")));
        server.start(settings.getProperty("server-ip"), Integer.parseInt(settings.getProperty("server-port")));
        System.out.println("Done");
    }
}
