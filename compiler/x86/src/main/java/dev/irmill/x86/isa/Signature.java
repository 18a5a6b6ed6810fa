package dev.irmill.x86.isa;

/**
 * What may stand in an instruction's register field, and then in its rm field: a general register (R), an SSE register
 * (X) or memory (M). A field that the instruction's {@link Form} lacks is left out of account.
 */
public enum Signature {
    NONE(false, false, false, false),
    R_RM(false, false, true, true),
    R_M(false, false, false, true),
    R_XM(false, true, true, true),
    R_X(false, true, true, false),
    X_RM(true, false, true, true),
    X_XM(true, true, true, true),
    X_X(true, true, true, false);

    private final boolean registerIsSse;
    private final boolean rmIsSse;
    private final boolean rmMayBeRegister;
    private final boolean rmMayBeMemory;

    Signature(boolean registerIsSse, boolean rmIsSse, boolean rmMayBeRegister, boolean rmMayBeMemory) {
        this.registerIsSse = registerIsSse;
        this.rmIsSse = rmIsSse;
        this.rmMayBeRegister = rmMayBeRegister;
        this.rmMayBeMemory = rmMayBeMemory;
    }

    public boolean takesAsRegister(int register) {
        return Registers.isSse(register) == registerIsSse;
    }

    public boolean takesAsRm(int register) {
        return rmMayBeRegister && Registers.isSse(register) == rmIsSse;
    }

    public boolean takesMemory() {
        return rmMayBeMemory;
    }
}
