package dev.irmill.ir;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A global variable or constant. */
public final class GlobalVariable extends Global {
    /** What {@link #sanitizers()} may hold, in the order of their bits in bitcode. */
    public static final List<String> SANITIZERS =
            List.of("no_sanitize_address", "no_sanitize_hwaddress", "sanitize_memtag", "sanitize_address_dyninit");

    public static final List<String> CODE_MODELS = List.of("tiny", "small", "kernel", "medium", "large");

    private @Nullable Constant initializer;
    private boolean constant;
    private boolean externallyInitialized;
    private @Nullable String codeModel;
    private List<String> sanitizers = List.of();
    private AttributeSet attributes = AttributeSet.EMPTY;

    GlobalVariable(IrModule module, Symbol symbol, Type valueType) {
        super(module, symbol, valueType);
    }

    @Override
    public boolean isDeclaration() {
        return initializer == null;
    }

    /** The initializer, if the program is sure to start with it: neither linker nor loader can put another there. */
    public @Nullable Constant definitiveInitializer() {
        boolean open = externallyInitialized || isInterposable() || linkage() == Linkage.APPENDING;
        return open ? null : initializer;
    }

    public @Nullable Constant initializer() {
        return initializer;
    }

    public void setInitializer(@Nullable Constant initializer) {
        this.initializer = initializer;
    }

    public boolean isConstant() {
        return constant;
    }

    public void setConstant(boolean constant) {
        this.constant = constant;
    }

    public boolean isExternallyInitialized() {
        return externallyInitialized;
    }

    public void setExternallyInitialized(boolean externallyInitialized) {
        this.externallyInitialized = externallyInitialized;
    }

    public @Nullable String codeModel() {
        return codeModel;
    }

    public void setCodeModel(@Nullable String codeModel) {
        this.codeModel = codeModel;
    }

    /** Keywords such as {@code no_sanitize_address}. */
    public List<String> sanitizers() {
        return sanitizers;
    }

    public void setSanitizers(List<String> sanitizers) {
        this.sanitizers = sanitizers;
    }

    public AttributeSet attributes() {
        return attributes;
    }

    public void setAttributes(AttributeSet attributes) {
        this.attributes = attributes;
    }
}
