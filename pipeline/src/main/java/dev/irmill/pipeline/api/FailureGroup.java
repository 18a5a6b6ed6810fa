package dev.irmill.pipeline.api;

/**
 * The modules of a batch that failed for one cause.
 *
 * @param cause the message, less the names and numbers that vary from module to module
 * @param example the smallest of them
 * @param file the name under which the commands keep the example's source
 * @param compile the command that fails in the same way, given that file
 * @param reproduce a command that fetches the file and then runs {@code compile}
 */
public record FailureGroup(
        String kind, String cause, int count, ModuleItem example, String file, String compile, String reproduce) {}
