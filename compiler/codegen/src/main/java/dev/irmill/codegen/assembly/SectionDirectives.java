package dev.irmill.codegen.assembly;

import dev.irmill.codegen.object.Assembled;
import dev.irmill.codegen.object.Elf;
import dev.irmill.ir.Names;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The directives that choose a section. */
final class SectionDirectives {
    private static final Map<Character, Integer> FLAGS = Map.of(
            'a', Elf.SHF_ALLOC,
            'w', Elf.SHF_WRITE,
            'x', Elf.SHF_EXECINSTR,
            'M', Elf.SHF_MERGE,
            'S', Elf.SHF_STRINGS,
            'G', Elf.SHF_GROUP,
            'T', Elf.SHF_TLS,
            'o', Elf.SHF_LINK_ORDER,
            'e', Elf.SHF_EXCLUDE,
            'R', Elf.SHF_GNU_RETAIN);
    private static final Map<String, Integer> TYPES = Map.of(
            "progbits", Elf.SHT_PROGBITS,
            "nobits", Elf.SHT_NOBITS,
            "note", Elf.SHT_NOTE,
            "init_array", Elf.SHT_INIT_ARRAY,
            "fini_array", Elf.SHT_FINI_ARRAY,
            "preinit_array", Elf.SHT_PREINIT_ARRAY,
            "unwind", Elf.SHT_X86_64_UNWIND);

    private record Saved(Subsection current, Subsection previous) {}

    private final Output out;

    /** By each section's identity: its subsections in order. The first mention of a section gives it its flags. */
    private final Map<Object, SortedMap<Long, Subsection>> sections = new LinkedHashMap<>();

    private final Deque<Saved> stack = new ArrayDeque<>();
    private Subsection previous;

    /** The body of the function that is being assembled, which stands for its section's first subsection. */
    private @Nullable Subsection body;

    SectionDirectives(Output out) {
        this.out = out;
        previous = out.current;
        sections.put(previous.section.identity(), new TreeMap<>(Map.of(0L, previous)));
    }

    /** The assembly's own subsections, in the order in which they are written. */
    List<Subsection> all() {
        return sections.values().stream()
                .flatMap(parts -> parts.values().stream())
                .toList();
    }

    void enterFunction(Subsection function) {
        body = function;
        out.current = function;
        previous = function;
        stack.clear();
    }

    /** Returns whether the directive is one of these. */
    boolean carryOut(String directive, Scanner in) {
        switch (directive) {
            case ".text", ".data", ".bss", ".rodata", ".tdata", ".tbss" ->
                enter(Assembled.SectionName.usual(directive), in.atEnd() ? 0 : number(in));
            case ".subsection" -> enter(out.current.section, in.atEnd() ? 0 : number(in));
            case ".section" -> section(in, false);
            case ".pushsection" -> {
                stack.push(new Saved(out.current, previous));
                section(in, true);
            }
            case ".popsection" -> {
                Saved saved = stack.poll();
                if (saved == null) {
                    throw in.error(0, "there is no .pushsection before it");
                }
                out.current = saved.current();
                previous = saved.previous();
            }
            case ".previous" -> enter(previous);
            case ".ident" -> {
                byte[] text = Names.bytes(in.string());
                within(
                        Assembled.SectionName.usual(".comment"),
                        () -> out.bytes().bytes(text).u8(0));
            }
            default -> {
                return false;
            }
        }
        return true;
    }

    /** Does something in another section, and comes back. */
    void within(Assembled.SectionName section, Runnable work) {
        Subsection before = out.current;
        out.current = find(section, 0);
        work.run();
        out.current = before;
    }

    private long number(Scanner in) {
        int start = in.position();
        long number = new ExpressionParser(in, out).constant();
        if (number < 0 || number > Integer.MAX_VALUE) {
            throw in.error(start, "the number is out of range");
        }
        return number;
    }

    private void enter(Assembled.SectionName section, long number) {
        enter(find(section, number));
    }

    private void enter(Subsection next) {
        previous = out.current;
        out.current = next;
    }

    private Subsection find(Assembled.SectionName section, long number) {
        if (body != null && number == 0 && body.section.identity().equals(section.identity())) {
            return body;
        }
        SortedMap<Long, Subsection> parts = sections.computeIfAbsent(section.identity(), key -> new TreeMap<>());
        Subsection found = parts.get(number);
        if (found == null) {
            Assembled.SectionName first =
                    parts.isEmpty() ? section : parts.values().iterator().next().section;
            found = new Subsection(first, number == 0, 0);
            parts.put(number, found);
        }
        return found;
    }

    private void section(Scanner in, boolean mayNumber) {
        String name = in.field();
        if (name.isEmpty() || name.indexOf(0) >= 0) {
            throw in.error("expected a section's name");
        }
        boolean more = in.accept(",");
        long number = 0;
        if (more && mayNumber && in.peek() != '"') {
            number = number(in);
            more = in.accept(",");
        }
        Assembled.SectionName usual = Assembled.SectionName.usual(name);
        enter(more ? describe(usual, in) : usual, number);
    }

    /** Reads the flags, and the arguments that they call for. */
    private Assembled.SectionName describe(Assembled.SectionName usual, Scanner in) {
        int start = in.position();
        String letters = in.string();
        int flags = flagsOf(letters, in, start);
        int type = in.accept(",") ? type(in) : usual.type();
        int entrySize = usual.entrySize();
        if ((flags & Elf.SHF_MERGE) != 0) {
            in.expect(",");
            entrySize = (int) number(in);
        }
        String link = null;
        if ((flags & Elf.SHF_LINK_ORDER) != 0) {
            in.expect(",");
            link = in.acceptKeyword("0") ? null : out.symbols.use(in.name(), in.statement()).name;
        }
        Assembled.Group group = letters.contains("?") ? out.current.section.group() : null;
        if ((flags & Elf.SHF_GROUP) != 0) {
            in.expect(",");
            group = new Assembled.Group(in.name(), acceptArgument(in, "comdat"));
        }
        long unique = Assembled.SectionName.NOT_UNIQUE;
        if (acceptArgument(in, "unique")) {
            in.expect(",");
            unique = number(in);
        }
        flags = (flags | usual.flags()) & ~Elf.SHF_GROUP;
        return new Assembled.SectionName(usual.name(), type, flags, entrySize, group, link, unique);
    }

    private static int flagsOf(String letters, Scanner in, int position) {
        int flags = 0;
        for (int i = 0; i < letters.length(); i++) {
            char letter = letters.charAt(i);
            if (!FLAGS.containsKey(letter) && letter != '?' && letter != 'l') {
                throw in.error(position, "unknown section flag '" + letter + "'");
            }
            flags |= FLAGS.getOrDefault(letter, letter == 'l' ? Elf.SHF_X86_64_LARGE : 0);
        }
        return flags;
    }

    private static boolean acceptArgument(Scanner in, String keyword) {
        int start = in.position();
        if (in.accept(",") && in.acceptKeyword(keyword)) {
            return true;
        }
        in.reset(start);
        return false;
    }

    private int type(Scanner in) {
        int start = in.position();
        boolean marked = in.accept("@") || in.accept("%");
        if (marked && Scanner.isDigit(in.peek())) {
            int type = (int) new ExpressionParser(in, out).constant();
            if (type >= 0 && type < Elf.SHT_LOOS && !TYPES.containsValue(type)) {
                throw in.unsupported("the section type " + type);
            }
            return type;
        }
        Integer type = TYPES.get(marked ? in.word() : in.string());
        if (type == null) {
            throw in.error(start, "unknown section type");
        }
        return type;
    }
}
