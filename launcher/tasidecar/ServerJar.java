package tasidecar;

import java.io.File;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;

/** Runs a jar as "java -jar" would. */
public final class ServerJar {
    /** Null on Java 8, which has neither launcher agents nor modules. */
    private static Instrumentation instrumentation;

    final File file;
    final String mainClass;
    private final Attributes manifest;

    private ServerJar(File file, Attributes manifest) {
        this.file = file;
        this.manifest = manifest;
        this.mainClass = manifest.getValue("Main-Class").trim();
    }

    /** Java calls this before main. */
    public static void agentmain(String options, Instrumentation given) {
        instrumentation = given;
    }

    /** Gives null for a file that Java could not start. */
    static ServerJar read(File file) {
        try (JarFile jar = new JarFile(file)) {
            Manifest manifest = jar.getManifest();
            return manifest == null || manifest.getMainAttributes().getValue("Main-Class") == null ? null : new ServerJar(file, manifest.getMainAttributes());
        } catch (IOException damaged) {
            Console.say("cannot read " + file + ": " + damaged.getMessage(), file + " を読み込めません。");
            return null;
        }
    }

    List<String> listed(String attribute) {
        String words = manifest.getValue(attribute);
        return words == null ? Collections.emptyList() : Arrays.asList(words.trim().split(" +"));
    }

    /** It must be the system's class loader: old Paperclip adds the server to that, and newer launchers build on its parent. */
    void addToClassPath() throws Refusal {
        ClassLoader loader = ClassLoader.getSystemClassLoader();
        try {
            // Instrumentation's documentation names this method, and Java 8 has it too.
            Method append = loader.getClass().getDeclaredMethod("appendToClassPathForInstrumentation", String.class);
            append.setAccessible(true);
            append.invoke(loader, file.getPath());
        } catch (ReflectiveOperationException | RuntimeException failure) {
            throw new Refusal("cannot load " + file + " (" + failure + "). Start tasidecar with java -jar, or start the server's own jar.",
                file + " を読み込めません。tasidecar を java -jar で起動するか、元の jar で起動してください。");
        }
        System.setProperty("java.class.path", file.getPath()); // Fabric and Forge read it
    }

    void run(List<String> args) throws Throwable {
        try {
            if (instrumentation != null) {
                openPackages("Add-Exports");
                openPackages("Add-Opens");
                startAgent();
            }
            call(Class.forName(mainClass).getMethod("main", String[].class), (Object) args.toArray(new String[0]));
        } catch (InvocationTargetException failure) {
            throw failure.getCause();
        }
    }

    /** Old Paperclip and NeoForge's starter need theirs. */
    private void startAgent() throws ReflectiveOperationException {
        for (String name : listed("Launcher-Agent-Class")) {
            Class<?> agent = Class.forName(name);
            try {
                call(agent.getMethod("agentmain", String.class, Instrumentation.class), "", instrumentation);
            } catch (NoSuchMethodException shorter) {
                call(agent.getMethod("agentmain", String.class), "");
            }
        }
    }

    /** Opens packages like java.base/java.lang to the class path. It takes reflection, since this is compiled for Java 8. */
    private void openPackages(String attribute) throws ReflectiveOperationException {
        Class<?> layer = Class.forName("java.lang.ModuleLayer");
        Method redefine = Instrumentation.class.getMethod("redefineModule",
            Class.forName("java.lang.Module"), Set.class, Map.class, Map.class, Set.class, Map.class);
        Object classPath = Class.class.getMethod("getModule").invoke(ServerJar.class);
        for (String name : listed(attribute)) {
            String[] parts = name.split("/");
            Optional<?> module = (Optional<?>) layer.getMethod("findModule", String.class).invoke(layer.getMethod("boot").invoke(null), parts[0]);
            if (parts.length == 2 && module.isPresent()
                && ((Set<?>) module.get().getClass().getMethod("getPackages").invoke(module.get())).contains(parts[1])) {
                redefine.invoke(instrumentation, module.get(), Collections.emptySet(), Collections.emptyMap(),
                    Collections.singletonMap(parts[1], Collections.singleton(classPath)), Collections.emptySet(), Collections.emptyMap());
            }
        }
    }

    private static void call(Method method, Object... args) throws ReflectiveOperationException {
        method.setAccessible(true); // its class need not be public
        method.invoke(null, args);
    }

    @Override
    public String toString() {
        return file.getName();
    }
}
