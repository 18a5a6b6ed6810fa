package dev.irmill.amdgpu.emulator;

/** Something that a correct kernel never does. */
public final class Fault extends RuntimeException {
    private static final long serialVersionUID = 1;

    Fault(String message) {
        super(message);
    }

    static void unless(boolean holds, String message) {
        if (!holds) {
            throw new Fault(message);
        }
    }
}
