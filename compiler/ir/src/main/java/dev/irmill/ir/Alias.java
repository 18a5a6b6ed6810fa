package dev.irmill.ir;

/** A second name for an address; or an {@code ifunc}, whose address the loader gets by calling the target. */
public final class Alias extends Global {
    private final boolean ifunc;
    private Constant target;

    Alias(IrModule module, Symbol symbol, Type valueType, Constant target, boolean ifunc) {
        super(module, symbol, valueType);
        this.target = target;
        this.ifunc = ifunc;
    }

    public boolean isIfunc() {
        return ifunc;
    }

    /** Whether this is an ifunc, or another name for one. */
    public boolean isResolvedByLoader() {
        Alias at = this;
        while (!at.ifunc && at.target instanceof Symbol symbol && symbol.global() instanceof Alias next) {
            at = next;
        }
        return at.ifunc;
    }

    @Override
    public boolean isDeclaration() {
        return false;
    }

    public Constant target() {
        return target;
    }

    public void setTarget(Constant target) {
        this.target = target;
    }
}
