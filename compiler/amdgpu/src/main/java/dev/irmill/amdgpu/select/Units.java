package dev.irmill.amdgpu.select;

/** The builders that all parts of selection share. */
record Units(Emitter emit, KnownBits known, Integers ints, Longs longs, Conditions conditions) {
    static Units on(Emitter emit) {
        KnownBits known = new KnownBits();
        Integers ints = new Integers(emit, known);
        return new Units(emit, known, ints, new Longs(emit, known, ints), new Conditions(emit, known));
    }
}
