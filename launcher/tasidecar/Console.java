package tasidecar;

import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Locale;

/** Speaks to the owner, in both languages: a panel's system speaks English, whatever its owner does. */
final class Console {
    static final boolean WINDOWS = System.getProperty("os.name").startsWith("Windows");

    /** Taken before the server replaces it with its logger, which stops before we do. */
    private static final PrintStream OUT = System.err;

    private Console() {
    }

    static void say(String text) {
        String line = "tasidecar: " + text + System.lineSeparator();
        if (WINDOWS) {
            OUT.print(line);
        } else { // a panel reads UTF-8, though its Java would write ASCII
            byte[] bytes = line.getBytes(StandardCharsets.UTF_8);
            OUT.write(bytes, 0, bytes.length);
        }
        OUT.flush();
    }

    static void say(String english, String japanese) {
        say(english);
        if (!WINDOWS || Locale.getDefault().getLanguage().equals("ja")) { // another Windows cannot show it
            say(japanese);
        }
    }
}
