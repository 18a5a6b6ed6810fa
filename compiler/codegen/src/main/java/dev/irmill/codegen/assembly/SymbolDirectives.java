package dev.irmill.codegen.assembly;

import dev.irmill.codegen.object.Assembled;
import dev.irmill.codegen.object.Elf;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** The directives that define symbols or say what they are. */
final class SymbolDirectives {
    private static final Assembled.SectionName ZEROS = Assembled.SectionName.usual(".bss");

    private static final Map<String, Integer> TYPES = Map.of(
            "function", Elf.STT_FUNC,
            "stt_func", Elf.STT_FUNC,
            "object", Elf.STT_OBJECT,
            "stt_object", Elf.STT_OBJECT,
            "tls_object", Elf.STT_TLS,
            "stt_tls", Elf.STT_TLS,
            "notype", Elf.STT_NOTYPE,
            "stt_notype", Elf.STT_NOTYPE,
            "gnu_indirect_function", Elf.STT_GNU_IFUNC,
            "stt_gnu_ifunc", Elf.STT_GNU_IFUNC);

    final List<Assembled.Version> versions = new ArrayList<>();

    /** The symbols that stand for another, which is weak if nothing else refers to it. */
    final Set<AssemblySymbol> weakReferences = new HashSet<>();

    private final Output out;
    private final SectionDirectives sections;

    SymbolDirectives(Output out, SectionDirectives sections) {
        this.out = out;
        this.sections = sections;
    }

    /** Returns whether the directive is one of these. */
    boolean carryOut(String directive, Scanner in) {
        switch (directive) {
            case ".globl", ".global" -> each(in, SymbolDirectives::export);
            case ".weak" -> each(in, symbol -> symbol.binding = Elf.STB_WEAK);
            case ".local" -> each(in, symbol -> symbol.binding = Elf.STB_LOCAL);
            case ".hidden" -> each(in, symbol -> symbol.visibility = Elf.STV_HIDDEN);
            case ".protected" -> each(in, symbol -> symbol.visibility = Elf.STV_PROTECTED);
            case ".internal" -> each(in, symbol -> symbol.visibility = Elf.STV_INTERNAL);
            case ".type" -> type(symbol(in), in);
            case ".size" -> {
                AssemblySymbol symbol = symbol(in);
                in.expect(",");
                symbol.size = new ExpressionParser(in, out).parse();
            }
            case ".set", ".equ" -> {
                String name = in.name();
                in.expect(",");
                assign(name, in);
            }
            case ".equiv", ".eqv" -> defineOnce(in);
            case ".weakref" -> weakReferences.add(defineOnce(in));
            case ".comm", ".common", ".lcomm" -> common(in, directive.equals(".lcomm"));
            case ".symver" -> version(in);
            default -> {
                return false;
            }
        }
        return true;
    }

    private AssemblySymbol symbol(Scanner in) {
        return out.symbols.use(in.name(), in.statement());
    }

    private void each(Scanner in, Consumer<AssemblySymbol> change) {
        do {
            change.accept(symbol(in));
        } while (in.accept(","));
    }

    private static void export(AssemblySymbol symbol) {
        if (symbol.binding == null || symbol.binding != Elf.STB_WEAK) {
            symbol.binding = Elf.STB_GLOBAL;
        }
    }

    private static void type(AssemblySymbol symbol, Scanner in) {
        in.accept(",");
        int start = in.position();
        String name = in.field().replaceFirst("^[@%]", "").toLowerCase(Locale.ROOT);
        if (name.equals("gnu_unique_object")) {
            symbol.binding = Elf.STB_GNU_UNIQUE;
            name = "object";
        }
        symbol.type = TYPES.get(name);
        if (symbol.type == null) {
            throw in.error(start, "unknown symbol type");
        }
    }

    /** Reads a value and gives it to a name. To give one to the dot is to pad up to there. */
    void assign(String name, Scanner in) {
        Expression value = new ExpressionParser(in, out).parse();
        if (name.equals(".")) {
            out.add(new Fragment.Advance(out.current, out.place, value, 0));
        } else {
            out.symbols.assign(name, value, in.statement());
        }
    }

    private AssemblySymbol defineOnce(Scanner in) {
        AssemblySymbol symbol = out.symbols.define(in.name(), in.statement());
        in.expect(",");
        symbol.value = new ExpressionParser(in, out).parse();
        return symbol;
    }

    private void common(Scanner in, boolean local) {
        AssemblySymbol symbol = out.symbols.define(in.name(), in.statement());
        ExpressionParser expressions = new ExpressionParser(in, out);
        in.expect(",");
        int start = in.position();
        Expression.Literal size = new Expression.Literal(expressions.constant());
        if (size.value() < 0) {
            throw in.error(start, "the size is negative");
        }
        long natural = Math.min(2 * Long.BYTES, Long.highestOneBit(Math.max(1, size.value())));
        long alignment = in.accept(",") ? Math.max(1, expressions.constant()) : natural;
        DataDirectives.checkAlignment(alignment, in, start);
        symbol.size = size;
        symbol.type = Elf.STT_OBJECT;
        if (local || (symbol.binding != null && symbol.binding == Elf.STB_LOCAL)) {
            sections.within(ZEROS, () -> {
                out.align(alignment, alignment, null);
                out.define(symbol);
                out.add(new Fragment.Fill(out.current, out.place, size, new byte[1], 0));
            });
        } else {
            symbol.commonAlignment = alignment;
            export(symbol);
        }
    }

    private void version(Scanner in) {
        String name = in.name();
        in.expect(",");
        int start = in.position();
        String versioned = in.field();
        if (versioned.indexOf('@') < 1 || versioned.indexOf(0) >= 0) {
            throw in.error(start, "expected a name with a version, such as name@VERSION");
        }
        boolean removes = in.accept(",");
        if (removes && !in.acceptKeyword("remove")) {
            throw in.unsupported("a .symver that changes visibility");
        }
        versions.add(new Assembled.Version(name, versioned, removes));
    }
}
