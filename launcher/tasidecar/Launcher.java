package tasidecar;

import java.io.File;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/** Starts the sidecar as a child, and then the real server in this JVM, since a second JVM would take twice the memory. */
public final class Launcher {
    private Launcher() {
    }

    public static void main(String[] args) throws Throwable {
        // Java 8 adds the jars of agents after ours.
        File ownJar = new File(System.getProperty("java.class.path").split(File.pathSeparator)[0]);
        List<String> serverArgs = Arrays.asList(args);
        ServerJar server;
        try {
            server = ServerFinder.find(ownJar);
            server.addToClassPath();
            String version = Launcher.class.getPackage().getImplementationVersion();
            Console.say("version " + version + " starts " + server.file.getName());
            serverArgs = startSidecar(ownJar, serverArgs);
        } catch (Refusal refusal) {
            Console.say(refusal.getMessage(), refusal.japanese);
            System.exit(1);
            return;
        }
        server.run(serverArgs);
    }

    /** Gives the arguments for the server. */
    private static List<String> startSidecar(File ownJar, List<String> args) throws Refusal {
        try {
            return Sidecar.start(ownJar, args);
        } catch (IOException failure) {
            Console.say("this host does not let the timer's program run: " + failure.getMessage(),
                "このホストでは、タイマーのプログラムを実行できません。");
        }
        File journal = new File(Program.FOLDER, "wrap-undo.json");
        if (journal.exists()) {
            throw new Refusal(
                "an earlier start was killed and left the server's settings changed. Correct server-ip, server-port and online-mode "
                    + "in server.properties, and any proxy settings in spigot.yml or Paper's config. Then delete " + journal,
                "前回の強制終了で、サーバーの設定が変更されたままです。server.properties の server-ip、server-port、online-mode と、"
                    + "spigot.yml や Paper のプロキシ設定を元に戻してから、" + journal + " を削除してください。");
        }
        Console.say("the server starts unchanged, and NO RUNS ARE TIMED. Ask your host whether a server may start a program of its own.",
            "サーバーは設定を変えずに起動します。タイムは計測されません。サーバーから別のプログラムを起動できるか、ホストにお問い合わせください。");
        return args;
    }
}
