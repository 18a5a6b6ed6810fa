package dev.irmill.pipeline.summary;

/** Gives the passes of stored logs the names that they have today. The logs themselves stay as they were written. */
public final class PassNames {
    private PassNames() {}

    public static String current(String stored) {
        return stored.equals("branch-folding") ? "branch-folder" : stored;
    }
}
