package dev.irmill.cli.console;

import dev.irmill.opt.Level;

/** How the command line spells and describes the levels. */
public final class Levels {
    private Levels() {}

    public static String flagOf(Level level) {
        return "-O" + level.label();
    }

    public static String helpOf(Level level) {
        return switch (level) {
            case O0 -> "Do not optimize.";
            case O1 -> "Optimize quickly.";
            case O2 -> "Optimize fully.";
            case O3 -> "Let the code grow further for speed.";
            case OS -> "Optimize, but keep the code small.";
            case OZ -> "Make the code as small as possible.";
        };
    }
}
