import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.instrument.Instrumentation;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.Callable;

/**
 * A server's life around the simulated server of the test, whose ports are in "sim.properties". Like Paper, it returns from
 * main at once, takes its ports from its options or server.properties, has a console, and saves from a shutdown hook.
 * It waits at the start or the save for as long as there is a file "hold-start" or "hold-save".
 */
public class StandIn {
    private static boolean agentRan;

    /** Lets a copy of this class be a host's agent. */
    public static void premain(String options) {
    }

    public static void agentmain(String options, Instrumentation instrumentation) {
        agentRan = instrumentation != null;
    }

    public static void main(String[] args) {
        System.out.println("started with " + Arrays.toString(args) + " from " + System.getProperty("java.class.path")
            + ", sessions at " + System.getProperty("minecraft.api.session.host"));
        inThread(false, () -> serve(Arrays.asList(args)));
    }

    private static Object serve(List<String> args) throws Exception {
        checkLaunch();
        File file = new File(option(args, "--config", "server.properties"));
        Properties settings = read(file);
        Properties sim = read(new File("sim.properties"));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> save(file)));
        hold("start");
        String host = option(args, "--host", settings.getProperty("server-ip"));
        forward(host, option(args, "--port", settings.getProperty("server-port")), sim.getProperty("game"));
        if (settings.getProperty("enable-rcon", "").equals("true")) {
            forward(host, settings.getProperty("rcon.port"), sim.getProperty("rcon"));
        }
        System.out.println("Done, with online-mode=" + settings.getProperty("online-mode"));
        BufferedReader console = new BufferedReader(new InputStreamReader(System.in));
        for (String line = console.readLine(); line != null; line = console.readLine()) {
            if (line.equals("stop")) {
                return null; // Java ends with its last thread
            } else if (line.startsWith("exit ")) {
                System.exit(Integer.parseInt(line.substring("exit ".length())));
            } else if (line.equals("restart")) {
                String script = new String(Files.readAllBytes(Paths.get("spigot.yml"))).replaceAll("(?s).*restart-script: *|['\"\n]", "");
                Runtime.getRuntime().addShutdownHook(new Thread(() -> call(() -> new ProcessBuilder("sh", script).inheritIO().start())));
                System.exit(0);
            }
        }
        Thread.sleep(Long.MAX_VALUE);
        return null;
    }

    /** Fails unless the jar was started as Java itself would. */
    private static void checkLaunch() throws Exception {
        java.util.ArrayList.class.getDeclaredField("size").setAccessible(true); // by Add-Opens
        boolean hasAgents = !System.getProperty("java.version").startsWith("1.");
        if (StandIn.class.getClassLoader() != ClassLoader.getSystemClassLoader() || agentRan != hasAgents
            || ClassLoader.getSystemResource("in-a-library") == null) {
            throw new IllegalStateException("not started as by java -jar");
        }
    }

    /** Writes its settings again as it knew them when it was told to stop. */
    private static void save(File settings) {
        call(() -> {
            byte[] known = Files.readAllBytes(settings.toPath());
            hold("save");
            Thread.sleep(300);
            Files.write(settings.toPath(), known);
            return Files.write(Paths.get("world"), new byte[0]);
        });
    }

    private static void hold(String stage) throws InterruptedException {
        System.out.println("at the " + stage);
        while (new File("hold-" + stage).exists()) {
            Thread.sleep(10);
        }
    }

    private static String option(List<String> args, String name, String standard) {
        return args.contains(name) ? args.get(args.indexOf(name) + 1) : standard;
    }

    private static Properties read(File file) throws IOException {
        Properties properties = new Properties();
        properties.load(Files.newInputStream(file.toPath()));
        return properties;
    }

    private static void forward(String host, String port, String to) throws IOException {
        ServerSocket listener = new ServerSocket(Integer.parseInt(port), 50, InetAddress.getByName(host));
        inThread(true, () -> {
            while (true) {
                Socket from = listener.accept();
                Socket sim = new Socket("127.0.0.1", Integer.parseInt(to));
                inThread(true, () -> copy(from, sim));
                inThread(true, () -> copy(sim, from));
            }
        });
    }

    private static Object copy(Socket from, Socket to) {
        byte[] buffer = new byte[1 << 16];
        try (Socket closing = to) {
            closing.setTcpNoDelay(true);
            for (int n = from.getInputStream().read(buffer); n >= 0; n = from.getInputStream().read(buffer)) {
                closing.getOutputStream().write(buffer, 0, n);
            }
        } catch (IOException closed) {
            return closed;
        }
        return null;
    }

    private static void inThread(boolean daemon, Callable<?> work) {
        Thread thread = new Thread(() -> call(work));
        thread.setDaemon(daemon);
        thread.start();
    }

    private static void call(Callable<?> work) {
        try {
            work.call();
        } catch (Exception failure) {
            throw new IllegalStateException(failure);
        }
    }
}
