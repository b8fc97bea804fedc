package tasidecar;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.regex.Pattern;

/** Finds the real server's jar. It never guesses, since the wrong server can ruin a world. */
final class ServerFinder {
    private static final File CHOICE = new File("tasidecar-server.txt");

    /** Fits the main classes of our own jars, of installers and of proxies. */
    private static final Pattern NOT_A_SERVER = Pattern.compile(
        "(tasidecar|org\\.spigotmc\\.builder|net\\.minecraftforge\\.installer|com\\.velocitypowered|net\\.md_5\\.bungee)\\..*"
            + "|(net\\.fabricmc|org\\.quiltmc)\\.installer\\.Main");
    private static final Pattern VANILLA = Pattern.compile("net\\.minecraft\\.(bundler|server)\\..*");
    private static final Pattern FABRIC = Pattern.compile("net\\.fabricmc\\..*FabricServerLauncher");

    private ServerFinder() {
    }

    static ServerJar find(File ownJar) throws IOException, Refusal {
        List<ServerJar> servers = serversIn(null);
        if (servers.isEmpty()) {
            servers = serversIn(ownJar.getParentFile()); // some hosts keep jars in a folder of their own
        }
        if (servers.isEmpty()) {
            throw new Refusal(
                "there is no server's jar beside " + ownJar + ". Put it there, under another name. "
                    + "Forge and NeoForge from 1.17 start from a script: add NeoForge's ServerStarterJar for them.",
                ownJar + " と同じフォルダーに、サーバーの jar がありません。別の名前で置いてください。"
                    + "1.17 以降の Forge と NeoForge では、NeoForge の ServerStarterJar を置いてください。");
        }
        ServerJar server = CHOICE.exists() ? chosenOf(servers) : onlyOf(servers);
        if (server == null && CHOICE.exists()) {
            throw new Refusal(
                CHOICE + " names none of the servers that are here: " + servers + ". Write only the name of the right one in it, and start again.",
                CHOICE + " に書かれたサーバーがありません。" + servers + " のうち正しい jar の名前だけを書き、起動し直してください。");
        }
        if (server == null) {
            throw new Refusal(
                "cannot tell which is the server: " + servers + ". If it is none of these, put its jar here. "
                    + "Otherwise make a file " + CHOICE + " that holds only the name of that jar, and start again.",
                "どれがサーバーなのか判断できません: " + servers + "。この中になければ、サーバーの jar を置いてください。"
                    + "あれば、その jar の名前だけを書いたファイル " + CHOICE + " を作り、起動し直してください。");
        }
        if (FABRIC.matcher(server.mainClass).matches() && fabricsGameJar().getCanonicalFile().equals(ownJar.getCanonicalFile())) {
            throw new Refusal(
                "Fabric would take " + ownJar + " for the game. In fabric-server-launcher.properties, set serverJar to the game's own jar.",
                "Fabric が " + ownJar + " をゲーム本体として読み込んでしまいます。fabric-server-launcher.properties の serverJar を、ゲーム本体の jar の名前にしてください。");
        }
        return server;
    }

    /** A folder of null is the working directory. */
    private static List<ServerJar> serversIn(File folder) {
        List<ServerJar> servers = new ArrayList<>();
        for (String name : jarsIn(folder == null ? new File(".") : folder)) {
            ServerJar jar = ServerJar.read(new File(folder, name));
            if (jar != null && !NOT_A_SERVER.matcher(jar.mainClass).matches()) {
                servers.add(jar);
            }
        }
        return servers;
    }

    private static String[] jarsIn(File folder) {
        String[] names = folder.list((parent, name) -> name.toLowerCase(Locale.ROOT).endsWith(".jar"));
        return names == null ? new String[0] : Arrays.stream(names).sorted().toArray(String[]::new);
    }

    private static ServerJar chosenOf(List<ServerJar> servers) throws IOException {
        String name = new String(Files.readAllBytes(CHOICE.toPath()), StandardCharsets.UTF_8).replaceAll("(?U)^[\\s\"\\uFEFF]+|[\\s\"]+$", "");
        return servers.stream()
            .filter(jar -> jar.file.getName().equalsIgnoreCase(name) || jar.file.getName().equalsIgnoreCase(name + ".jar"))
            .findFirst().orElse(null);
    }

    private static ServerJar onlyOf(List<ServerJar> servers) throws IOException {
        // Forge and Fabric load the game's own jar, which lies beside theirs.
        List<String> loaded = new ArrayList<>();
        for (ServerJar jar : servers) {
            loaded.addAll(jar.listed("Class-Path"));
            if (FABRIC.matcher(jar.mainClass).matches()) {
                loaded.add(fabricsGameJar().getName());
            }
        }
        ServerJar[] left = servers.stream().filter(jar -> !loaded.contains(jar.file.getName())).toArray(ServerJar[]::new);
        // A vanilla jar that was left over would delete the blocks of mods, and run without the plugins that guard the world.
        boolean isModified = jarsIn(new File("mods")).length > 0 || jarsIn(new File("plugins")).length > 0 || new File("bukkit.yml").exists();
        return left.length != 1 || isModified && VANILLA.matcher(left[0].mainClass).matches() ? null : left[0];
    }

    private static File fabricsGameJar() throws IOException {
        Properties settings = new Properties();
        File file = new File("fabric-server-launcher.properties");
        if (file.exists()) {
            try (InputStream content = Files.newInputStream(file.toPath())) {
                settings.load(content);
            }
        }
        return new File(settings.getProperty("serverJar", "server.jar"));
    }
}
