package dev.irmill.codegen.dwarf;

import dev.irmill.codegen.bytes.ByteSink;
import dev.irmill.ir.Global;
import java.util.Arrays;
import java.util.Map;

/** Gathers plain bytes between the fields that the sink must fill in. */
final class Output {
    private final DwarfSink sink;
    private ByteSink pending = new ByteSink();

    Output(DwarfSink sink) {
        this.sink = sink;
    }

    ByteSink bytes() {
        return pending;
    }

    /** The sink, once it has all that was written so far. */
    DwarfSink sink() {
        if (pending.size() > 0) {
            sink.bytes(pending.toArray());
            pending = new ByteSink();
        }
        return sink;
    }

    /** Starts a table with its length. Returns the mark to define at its end. */
    int openTable() {
        int start = sink.newMark();
        int end = sink.newMark();
        sink().distance(start, end);
        sink.define(start);
        return end;
    }

    void write(Location location) {
        byte[] bytes = location.bytes().array();
        int done = 0;
        for (Map.Entry<Integer, Global> address : location.addresses().entrySet()) {
            pending.bytes(Arrays.copyOfRange(bytes, done, address.getKey()));
            sink().address(address.getValue());
            done = address.getKey() + Long.BYTES;
        }
        pending.bytes(Arrays.copyOfRange(bytes, done, bytes.length));
    }
}
