package tasidecar;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Keeps the sidecar running beside the server. internal/install/wrap/launcher.go says how the two talk. */
final class Sidecar {
    /** How often it is tried before the server starts, and after it has ended. */
    private static final int TRIES = 3;
    private static final long LONGEST_PAUSE_SECONDS = 30;
    private static final long LONGEST_EXIT_SECONDS = 30;
    /** Java runs its ten slots of shutdown hooks in turn, with all of a program's hooks in the second. */
    private static final int LAST_HOOK_SLOT = 9;

    private final File ownJar;
    private final List<String> args;
    private final Thread supervisor = new Thread(this::supervise, "tasidecar");
    /** Gives the server's arguments once its files are changed, or null if it must not start. */
    private final CompletableFuture<List<String>> ready = new CompletableFuture<>();
    private final CountDownLatch serverEnded = new CountDownLatch(1);
    private String state;

    // This object's lock guards these two.
    private PrintWriter requests;
    private boolean stopping;

    private Sidecar(File ownJar, List<String> args) {
        this.ownJar = ownJar;
        this.args = args;
    }

    /** Gives the arguments for the server, or fails if the program cannot run here. It exits if the sidecar refuses. */
    static List<String> start(File ownJar, List<String> args) throws IOException {
        Program.unpack(ownJar);
        Sidecar sidecar = new Sidecar(ownJar, args);
        sidecar.addShutdownHooks();
        sidecar.supervisor.setDaemon(true);
        sidecar.supervisor.start();
        List<String> serverArgs;
        try {
            serverArgs = sidecar.ready.join();
        } catch (CompletionException failure) {
            throw new IOException(failure.getCause().getMessage(), failure);
        }
        if (serverArgs == null) {
            System.exit(1); // it has said why
        }
        return serverArgs;
    }

    private void addShutdownHooks() {
        Runtime.getRuntime().addShutdownHook(new Thread(this::saveRuns));
        try {
            // The server's own hook may still save a file that we have changed, so the files go back after it.
            Method add = Class.forName("java.lang.Shutdown").getDeclaredMethod("add", int.class, boolean.class, Runnable.class);
            add.setAccessible(true);
            add.invoke(null, LAST_HOOK_SLOT, false, (Runnable) this::awaitFilesBack);
        } catch (ReflectiveOperationException | RuntimeException anotherJava) {
            Runtime.getRuntime().addShutdownHook(new Thread(this::awaitFilesBack));
        }
    }

    private synchronized void saveRuns() {
        stopping = true;
        tellOfExit();
    }

    /** Waits, since a container dies with its JVM. */
    private void awaitFilesBack() {
        serverEnded.countDown();
        tellOfExit();
        try {
            TimeUnit.SECONDS.timedJoin(supervisor, LONGEST_EXIT_SECONDS);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized void tellOfExit() {
        if (requests != null && hasServerEnded()) {
            requests.close();
        } else if (requests != null && stopping) {
            requests.append("stop\n").flush();
        }
    }

    private boolean hasServerEnded() {
        return serverEnded.getCount() == 0;
    }

    private void supervise() {
        long pauseSeconds = 1;
        for (int triesLeft = TRIES; triesLeft > 0;) {
            long began = System.nanoTime();
            boolean limited = !ready.isDone() || hasServerEnded();
            try {
                runChild();
                ready.complete(null);
                return;
            } catch (IOException | InterruptedException | RuntimeException failure) {
                if (ready.isDone() && !hasServerEnded()) {
                    triesLeft = TRIES;
                    boolean lasted = System.nanoTime() - began > TimeUnit.SECONDS.toNanos(LONGEST_PAUSE_SECONDS);
                    pauseSeconds = lasted ? 1 : pauseSeconds;
                    pause(failure, pauseSeconds);
                    pauseSeconds = Math.min(2 * pauseSeconds, LONGEST_PAUSE_SECONDS);
                } else if (limited && --triesLeft == 0) {
                    ready.completeExceptionally(failure);
                }
            }
        }
    }

    private void pause(Exception failure, long seconds) {
        Console.say("the sidecar has stopped (" + failure.getMessage() + "), so nobody can join. It starts again in " + seconds
                + " s. If your host keeps ending it, go back to the server's own jar.",
            "サイドカーが停止したため、接続できません。" + seconds + " 秒後に再起動します。ホストに何度も止められる場合は、元の jar に戻してください。");
        try {
            serverEnded.await(seconds, TimeUnit.SECONDS);
        } catch (InterruptedException ignored) {
            // Only the server's end may stop this thread.
        }
    }

    /** Returns once the child has said its last word, and fails if it dies without one. */
    private void runChild() throws IOException, InterruptedException {
        if (!Program.FILE.exists()) {
            Program.unpack(ownJar);
        }
        Process child = new ProcessBuilder(Program.FILE.getPath(), "launched").redirectError(ProcessBuilder.Redirect.INHERIT).start();
        greet(child);
        String word = "";
        try (BufferedReader replies = new BufferedReader(new InputStreamReader(child.getInputStream(), StandardCharsets.UTF_8))) {
            for (String line = replies.readLine(); line != null; line = replies.readLine()) {
                List<String> fields = Arrays.asList(line.split("\0", -1));
                word = fields.get(0);
                take(word, fields.subList(1, fields.size()));
            }
        }
        int status = child.waitFor();
        if (word.equals("restart")) {
            startJavaAgain();
        } else if (!word.equals("done") && !word.equals("refused")) {
            throw new IOException("it ended with status " + status);
        }
    }

    private synchronized void greet(Process child) {
        List<String> first = new ArrayList<>();
        if (state != null && (ready.isDone() || hasServerEnded())) {
            first.addAll(Arrays.asList(hasServerEnded() ? "finish" : "resume", state));
        } else {
            first.add("start");
            first.addAll(args);
        }
        requests = new PrintWriter(new OutputStreamWriter(child.getOutputStream(), StandardCharsets.UTF_8));
        requests.append(String.join("\0", first)).append('\n').flush();
        tellOfExit();
    }

    private void take(String word, List<String> fields) {
        if (word.equals("state")) {
            state = fields.get(0);
        } else if (word.equals("properties")) {
            for (String flag : fields) {
                String[] property = flag.substring("-D".length()).split("=", 2);
                System.setProperty(property[0], property[1]);
            }
        } else if (word.equals("ready")) {
            ready.complete(fields);
        }
    }

    /** Stands in for a restart script of Spigot's that would have started the server without us. */
    private void startJavaAgain() throws IOException {
        List<String> command = new ArrayList<>();
        command.add(new File(System.getProperty("java.home"), "bin/java").getPath());
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(Arrays.asList("-jar", ownJar.getPath()));
        command.addAll(args);
        new ProcessBuilder(command).inheritIO().start();
    }
}
