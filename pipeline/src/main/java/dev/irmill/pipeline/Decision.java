package dev.irmill.pipeline;

/** What an option can decide. A stage's cache key holds the options of the decisions that it takes, and no others. */
public enum Decision {
    /** How the source is read, which the front end and the mid-end both do. */
    READING,
    /** Whether the front end admits a module to its back end. */
    ADMISSION,
    /** The optimized IR. */
    IR,
    /** The machine code that is made of the optimized IR. */
    CODE
}
