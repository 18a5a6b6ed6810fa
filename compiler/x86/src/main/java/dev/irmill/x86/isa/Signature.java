package dev.irmill.x86.isa;

/**
 * What may stand in an instruction's register field, and then in its rm field: a general register (R), an SSE register
 * (X), a mask register (K) or memory (M). A field that the instruction's {@link Form} lacks is left out of account.
 */
public enum Signature {
    NONE(Shape.MEMORY, Shape.MEMORY, false),
    R_RM(Shape.R64, Shape.R64, true),
    R_M(Shape.R64, Shape.MEMORY, true),
    R_XM(Shape.R64, Shape.XMM, true),
    X_RM(Shape.XMM, Shape.R64, true),
    X_XM(Shape.XMM, Shape.XMM, true),
    K_KM(Shape.K, Shape.K, true);

    private final Shape register;
    private final Shape rm;
    private final boolean rmMayBeMemory;

    Signature(Shape register, Shape rm, boolean rmMayBeMemory) {
        this.register = register;
        this.rm = rm;
        this.rmMayBeMemory = rmMayBeMemory;
    }

    public boolean takesAsRegister(int number) {
        return register.admits(number);
    }

    public boolean takesAsRm(int number) {
        return rm.admits(number);
    }

    public boolean takesMemory() {
        return rmMayBeMemory;
    }
}
