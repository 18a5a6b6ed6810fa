package dev.irmill.ir.interp;

/** A value in a running function. It does not know its type. */
public sealed interface Datum permits Scalar, Aggregate {}
