package dev.irmill.ir;

import java.util.List;

/** A target extension type, such as {@code target("spirv.Image", void, 0)}. It is carried, never looked into. */
public final class TargetType extends Type {
    private final String name;
    private final List<Type> typeParameters;
    private final List<Integer> intParameters;

    TargetType(Types types, String name, List<Type> typeParameters, List<Integer> intParameters) {
        super(types, Kind.TARGET);
        this.name = name;
        this.typeParameters = typeParameters;
        this.intParameters = intParameters;
    }

    public String name() {
        return name;
    }

    public List<Type> typeParameters() {
        return typeParameters;
    }

    public List<Integer> intParameters() {
        return intParameters;
    }

    @Override
    public boolean isSized() {
        return true;
    }

    /** Only its target knows the size, so passes must treat it as they do a scalable vector. */
    @Override
    public boolean isScalable() {
        return true;
    }

    @Override
    public String toString() {
        return "target(\"" + Names.display(name) + "\")";
    }
}
