package dev.irmill.ir;

import org.jspecify.annotations.Nullable;

/** What a {@link Symbol} names, with the properties that the linker sees. */
public abstract sealed class Global permits Function, GlobalVariable, Alias {
    /** Who can see the symbol outside its shared object. */
    public enum Visibility {
        DEFAULT,
        HIDDEN,
        PROTECTED
    }

    /** Where the address, as opposed to the contents, has no meaning. */
    public enum UnnamedAddress {
        NONE,
        LOCAL,
        GLOBAL
    }

    /** The access model of a thread-local global. */
    public enum ThreadLocalMode {
        NONE,
        GENERAL_DYNAMIC,
        LOCAL_DYNAMIC,
        INITIAL_EXEC,
        LOCAL_EXEC
    }

    /** Windows' storage classes. */
    public enum DllStorage {
        NONE,
        DLLIMPORT,
        DLLEXPORT
    }

    private final IrModule module;
    private Symbol symbol;
    private final Type valueType;
    private Linkage linkage = Linkage.EXTERNAL;
    private Visibility visibility = Visibility.DEFAULT;
    private UnnamedAddress unnamedAddress = UnnamedAddress.NONE;
    private ThreadLocalMode threadLocal = ThreadLocalMode.NONE;
    private DllStorage dllStorage = DllStorage.NONE;
    private boolean dsoLocal;
    private long alignment;
    private @Nullable String section;
    private @Nullable String partition;
    private @Nullable Comdat comdat;
    private Attachments metadata = Attachments.NONE;

    Global(IrModule module, Symbol symbol, Type valueType) {
        this.module = module;
        this.symbol = symbol;
        this.valueType = valueType;
    }

    public final IrModule module() {
        return module;
    }

    public final Symbol symbol() {
        return symbol;
    }

    final void setSymbol(Symbol symbol) {
        this.symbol = symbol;
    }

    /** The symbol's name; empty for a numbered global. */
    public final String name() {
        return symbol.name == null ? "" : symbol.name;
    }

    /** The type of what stands at the address. */
    public final Type valueType() {
        return valueType;
    }

    /** Whether the definition is in another module. */
    public abstract boolean isDeclaration();

    /** Whether the program runs with exactly this definition, so that anything may be concluded from it. */
    public final boolean hasExactDefinition() {
        return !isDeclaration() && !linkage.isReplaceable() && !isInterposable();
    }

    /**
     * Whether the linker or the loader may choose a definition that behaves differently. The loader may under
     * {@code -fsemantic-interposition}, unless the linkage promises that all definitions are alike.
     */
    public final boolean isInterposable() {
        return linkage.isInterposable()
                || (linkage == Linkage.EXTERNAL && !isDsoLocal() && module.isFlagOn("SemanticInterposition"));
    }

    /** Whether references bind within the executable or shared object: by keyword, linkage or visibility. */
    public final boolean isDsoLocal() {
        return dsoLocal || linkage.isLocal() || (visibility != Visibility.DEFAULT && linkage != Linkage.EXTERN_WEAK);
    }

    public final void setDsoLocal(boolean dsoLocal) {
        this.dsoLocal = dsoLocal;
    }

    public final Linkage linkage() {
        return linkage;
    }

    public final void setLinkage(Linkage linkage) {
        this.linkage = linkage;
    }

    public final Visibility visibility() {
        return visibility;
    }

    public final void setVisibility(Visibility visibility) {
        this.visibility = visibility;
    }

    public final UnnamedAddress unnamedAddress() {
        return unnamedAddress;
    }

    public final void setUnnamedAddress(UnnamedAddress unnamedAddress) {
        this.unnamedAddress = unnamedAddress;
    }

    public final ThreadLocalMode threadLocal() {
        return threadLocal;
    }

    public final void setThreadLocal(ThreadLocalMode threadLocal) {
        this.threadLocal = threadLocal;
    }

    public final DllStorage dllStorage() {
        return dllStorage;
    }

    public final void setDllStorage(DllStorage dllStorage) {
        this.dllStorage = dllStorage;
    }

    /** In bytes; 0 if the module gives none. */
    public final long alignment() {
        return alignment;
    }

    public final void setAlignment(long alignment) {
        this.alignment = alignment;
    }

    public final @Nullable String section() {
        return section;
    }

    public final void setSection(@Nullable String section) {
        this.section = section;
    }

    public final @Nullable String partition() {
        return partition;
    }

    public final void setPartition(@Nullable String partition) {
        this.partition = partition;
    }

    public final @Nullable Comdat comdat() {
        return comdat;
    }

    public final void setComdat(@Nullable Comdat comdat) {
        this.comdat = comdat;
    }

    public final Attachments metadata() {
        return metadata;
    }

    public final void setMetadata(Attachments metadata) {
        this.metadata = metadata;
    }

    @Override
    public final String toString() {
        return symbol.toString();
    }
}
