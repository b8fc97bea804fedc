package tasidecar;

/** Why the server is not started, and what to do about it. */
final class Refusal extends Exception {
    private static final long serialVersionUID = 1;

    final String japanese;

    Refusal(String english, String japanese) {
        super(english);
        this.japanese = japanese;
    }
}
