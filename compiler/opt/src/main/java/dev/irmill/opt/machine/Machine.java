package dev.irmill.opt.machine;

import dev.irmill.ir.Attr;
import dev.irmill.ir.AttributeSet;
import dev.irmill.ir.Function;
import dev.irmill.ir.IrModule;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * What a function will run on, as far as it decides which code is best. No pass needs it to be right.
 *
 * @param features a set of {@link Feature}s; none for any processor but an x86-64
 * @param vectorBits the width of the vectors that passes should make; 0 if they must make none
 */
public record Machine(Kind kind, long features, int vectorBits) {
    /** The families that have costs of their own. */
    public enum Kind {
        X86,
        GPU,
        OTHER
    }

    private static final int NARROWEST = 128;

    /** Many processors that have 512 bits slow down to use them, so a function has to ask. */
    private static final int PREFERRED = 256;

    /** The machines of one module's functions, each worked out once. */
    public static final class Table {
        private final Kind kind;
        private final String processor;
        private final Map<AttributeSet, Machine> known = new ConcurrentHashMap<>();

        /** The processor is for functions that name none. */
        public Table(IrModule module, String processor) {
            this.kind = kindOf(module);
            this.processor = processor;
        }

        public Machine of(Function function) {
            return known.computeIfAbsent(function.attributes().function(), this::of);
        }

        private Machine of(AttributeSet attributes) {
            if (kind != Kind.X86) {
                return new Machine(kind, 0, 0);
            }
            Subtarget subtarget = Subtarget.of(attributes, processor);
            int widest = subtarget.implicitVectors() && !attributes.has(Attr.STRICTFP) ? subtarget.vectorBits() : 0;
            return new Machine(kind, subtarget.features(), Math.min(widest, preferredWidth(attributes)));
        }
    }

    private static int preferredWidth(AttributeSet attributes) {
        String wanted = attributes.string("prefer-vector-width");
        if ("512".equals(wanted)) {
            return 2 * PREFERRED;
        }
        return "128".equals(wanted) ? NARROWEST : PREFERRED;
    }

    private static Kind kindOf(IrModule module) {
        String triple = module.triple();
        if (triple.startsWith("amdgcn") || module.layout().allocaAddressSpace() != 0) {
            return Kind.GPU;
        }
        return triple.isEmpty() || triple.startsWith("x86_64") || triple.startsWith("amd64") ? Kind.X86 : Kind.OTHER;
    }

    public boolean has(Feature feature) {
        return (features & feature.bit()) != 0;
    }
}
