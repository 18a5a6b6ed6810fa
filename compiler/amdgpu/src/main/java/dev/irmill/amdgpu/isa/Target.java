package dev.irmill.amdgpu.isa;

/**
 * What a code object is written for. The code is right under both values of each setting, so they only tell a runtime
 * which of several code objects to load.
 *
 * @param version of the code object format: 5 or 6, which differ in nothing else that is written here
 * @param xnack whether an access that faults is replayed
 * @param sramecc whether registers and caches correct their errors
 */
public record Target(Processor processor, int version, Setting xnack, Setting sramecc) {
    private static final int XNACK_SHIFT = 8;
    private static final int SRAMECC_SHIFT = 10;
    private static final int FIRST_GENERIC_VERSION = 1 << 24;

    /** In the order in which the ELF header numbers them. */
    public enum Setting {
        UNSUPPORTED,
        ANY,
        OFF,
        ON;

        private String suffix(String name) {
            return switch (this) {
                case UNSUPPORTED, ANY -> "";
                case OFF -> ":" + name + "-";
                case ON -> ":" + name + "+";
            };
        }
    }

    public String id() {
        return "amdgcn-amd-amdhsa--" + processor.name() + sramecc.suffix("sramecc") + xnack.suffix("xnack");
    }

    public int elfFlags() {
        int settings = xnack.ordinal() << XNACK_SHIFT | sramecc.ordinal() << SRAMECC_SHIFT;
        return processor.machine() | settings | (processor.isGeneric() ? FIRST_GENERIC_VERSION : 0);
    }
}
