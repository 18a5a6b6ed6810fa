package dev.irmill.pipeline.input;

import java.io.IOException;
import java.io.InputStream;

/** Receives modules one after another. */
@FunctionalInterface
public interface ModuleSink {
    /**
     * Takes one module.
     *
     * @param name a relative path that {@link ModuleNames#clean} leaves as it is
     * @param content valid until this method returns; it need not be read to its end, or closed
     */
    void accept(String name, InputStream content) throws IOException;
}
