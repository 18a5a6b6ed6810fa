package dev.irmill.ir;

/** Metadata as the argument of an intrinsic, such as {@code metadata !"round.dynamic"}. */
public final class MetadataValue extends Value {
    private final Metadata metadata;

    public MetadataValue(Types types, Metadata metadata) {
        super(types.metadata());
        this.metadata = metadata;
    }

    public Metadata metadata() {
        return metadata;
    }
}
