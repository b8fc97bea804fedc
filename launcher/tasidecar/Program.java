package tasidecar;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** The sidecar's program, of which the jar holds one for each system. */
final class Program {
    static final File FOLDER = new File("sidecar-data");
    static final File FILE = new File(FOLDER, Console.WINDOWS ? "tasidecar.exe" : "tasidecar");

    private Program() {
    }

    /** Puts this system's program at FILE, unless it is there. */
    static void unpack(File ownJar) throws IOException {
        try (ZipFile jar = new ZipFile(ownJar)) {
            ZipEntry entry = jar.getEntry("tasidecar/programs/" + system());
            if (entry == null) {
                throw new IOException("the jar holds none for " + system());
            }
            if (FILE.canExecute() && checksumOf(FILE) == entry.getCrc()) {
                return;
            }
            // It gets its name only when it is whole, and without disturbing a copy that is still running.
            Path draft = Files.createDirectories(FOLDER.toPath().toAbsolutePath()).resolve("tasidecar.part");
            try (InputStream content = jar.getInputStream(entry)) {
                Files.copy(content, draft, StandardCopyOption.REPLACE_EXISTING);
                draft.toFile().setExecutable(true, false); // starting it tells if this failed
                Files.move(draft, FILE.toPath(), StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(draft);
            }
        }
    }

    /** Names the system as Go does. */
    private static String system() {
        String os = System.getProperty("os.name");
        String arch = System.getProperty("os.arch");
        if (Console.WINDOWS) {
            return "windows-amd64"; // also beside a 32-bit Java, and on Arm
        }
        return os.replace("Linux", "linux").replace("Mac OS X", "darwin") + "-" + arch.replace("x86_64", "amd64").replace("aarch64", "arm64");
    }

    private static long checksumOf(File file) throws IOException {
        try (CheckedInputStream content = new CheckedInputStream(Files.newInputStream(file.toPath()), new CRC32())) {
            byte[] buffer = new byte[1 << 16];
            int read;
            do {
                read = content.read(buffer);
            } while (read >= 0);
            return content.getChecksum().getValue();
        }
    }
}
