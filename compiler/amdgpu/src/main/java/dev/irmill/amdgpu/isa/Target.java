package dev.irmill.amdgpu.isa;

/**
 * What a code object is written for.
 *
 * @param version of the code object format: 5 or 6, which differ in nothing else that is written here
 */
public record Target(Processor processor, int version) {}
