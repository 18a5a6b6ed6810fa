package dev.irmill.pipeline.text;

import dev.irmill.ir.Names;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A module as irmill or LLVM prints it, cut at the top level. Lines of any other form are passed over. */
public final class ModuleText {
    private static final List<String> SETTINGS = List.of("target triple", "target datalayout", "module asm");
    private static final List<String> ALIAS_WORDS = List.of("alias", "ifunc");
    private static final List<String> VARIABLE_WORDS = List.of("global", "constant");

    /** A private string, which a function's fingerprint also counts by its text. */
    private static final Pattern LITERAL = Pattern.compile(" = private [a-z_\\d() ]*constant \\[\\d+ x i8] c\"");

    /** @param body where what follows the name begins */
    record Part(Item.Kind kind, String name, boolean anonymous, Span span, int body) {}

    final String text;
    private final Map<String, Part> parts = new LinkedHashMap<>();

    /** What is referred to by a number or by a name without meaning, such as {@code #0}, {@code !5} or a type's. */
    private final Map<String, Part> referents = new HashMap<>();

    private final Map<String, String> unnamedFunctions = new HashMap<>();

    /** @param unnamed what the log calls the functions that have no name, in order; empty to number them anew */
    public ModuleText(byte[] bytes, List<String> unnamed) {
        text = Spelling.textOf(bytes);
        int start = 0;
        while (start < text.length()) {
            start = cut(start, unnamed) + 1;
        }
    }

    /** Takes in what starts at this line, and returns its end. */
    private int cut(int start, List<String> unnamed) {
        int end = Spelling.endOfLine(text, start);
        if (text.startsWith("define ", start)) {
            int brace = text.indexOf("\n}", start);
            end = brace < 0 ? end : brace + 2;
            addFunction(Item.Kind.FUNCTION, new Span(start, end), unnamed);
        } else if (text.startsWith("declare ", start)) {
            addFunction(Item.Kind.DECLARATION, new Span(start, end), unnamed);
        } else if (text.startsWith("attributes #", start)) {
            addReferent(new Span(start, end), start + "attributes ".length());
        } else {
            addLine(new Span(start, end));
        }
        return end;
    }

    private void addLine(Span line) {
        int start = line.start();
        int nameEnd = Math.min(line.end(), Spelling.endOfName(text, start + 1));
        switch (text.charAt(start)) {
            case '@' -> addData(line, nameEnd);
            case '%' -> addReferent(line, start);
            case '!' -> addMetadata(line, nameEnd);
            case '$' -> {
                if (!text.startsWith(" = comdat any", nameEnd)) {
                    addSetting(text.substring(start, nameEnd), line);
                }
            }
            default ->
                SETTINGS.stream().filter(name -> text.startsWith(name, start)).forEach(name -> addSetting(name, line));
        }
    }

    private void addFunction(Item.Kind kind, Span span, List<String> unnamed) {
        int sigil = text.indexOf('@', span.start());
        if (sigil < 0 || sigil + 1 >= span.end()) {
            return;
        }
        String spelled = text.substring(sigil + 1, Spelling.endOfName(text, sigil + 1));
        String name = Spelling.nameInIr(spelled);
        if (kind == Item.Kind.FUNCTION && Spelling.isDigit(text.charAt(sigil + 1))) {
            int index = unnamedFunctions.size();
            name = index < unnamed.size() ? unnamed.get(index) : Names.ofUnnamed(index);
            unnamedFunctions.put("@" + spelled, name);
        }
        parts.put(name, new Part(kind, name, false, span, span.start()));
    }

    private void addData(Span line, int nameEnd) {
        String spelled = text.substring(line.start() + 1, nameEnd);
        boolean anonymous = (!spelled.isEmpty() && Spelling.isDigit(spelled.charAt(0)))
                || LITERAL.matcher(text).region(nameEnd, line.end()).lookingAt();
        Part part = new Part(kindOfData(nameEnd, line.end()), Spelling.nameInIr(spelled), anonymous, line, nameEnd);
        parts.put(part.name(), part);
        if (anonymous) {
            referents.put("@" + spelled, part);
        }
    }

    private Item.Kind kindOfData(int from, int end) {
        int start = from;
        while (start < end) {
            int wordEnd = Spelling.endOfName(text, start);
            String word = text.substring(start, wordEnd);
            if (VARIABLE_WORDS.contains(word) || ALIAS_WORDS.contains(word)) {
                return ALIAS_WORDS.contains(word) ? Item.Kind.ALIAS : Item.Kind.VARIABLE;
            }
            start = wordEnd + 1;
        }
        return Item.Kind.VARIABLE;
    }

    /** Debug information is left out, and so is known by not being there. */
    private void addMetadata(Span line, int nameEnd) {
        boolean numbered = nameEnd > line.start() + 1 && Spelling.isDigit(text.charAt(line.start() + 1));
        if (numbered && (text.startsWith(" = !{", nameEnd) || text.startsWith(" = distinct !{", nameEnd))) {
            addReferent(line, line.start());
        } else if (!numbered && !text.startsWith("!llvm.dbg.", line.start())) {
            addSetting(text.substring(line.start(), nameEnd), line);
        }
    }

    private void addSetting(String spelled, Span line) {
        String name = Names.display(spelled);
        Part earlier = parts.get(name);
        int start = earlier == null ? line.start() : earlier.span().start();
        parts.put(name, new Part(Item.Kind.SETTING, name, false, new Span(start, line.end()), start));
    }

    private void addReferent(Span line, int sigil) {
        int nameEnd = Spelling.endOfName(text, sigil + 1);
        String name = text.substring(sigil, nameEnd);
        referents.put(name, new Part(Item.Kind.SETTING, name, true, line, nameEnd));
    }

    Collection<Part> parts() {
        return parts.values();
    }

    /** The names of all its items. */
    public Set<String> names() {
        return Collections.unmodifiableSet(parts.keySet());
    }

    /** The same as {@link #listing}, for a function that has a body alone. */
    public @Nullable Listing definition(String name) {
        Part part = parts.get(name);
        return part == null || part.kind() != Item.Kind.FUNCTION ? null : listing(name);
    }

    /** The definition of a name with its sigil, if the name stands for nothing else. */
    @Nullable
    Part referent(String spelled) {
        return referents.get(spelled);
    }

    /** A name with its sigil, or in place of a function's number what the log calls it. */
    String withoutNumbering(String spelled) {
        return unnamedFunctions.getOrDefault(spelled, spelled);
    }

    /** A function or any other item, with what it refers to by number; null if the module has none of this name. */
    public @Nullable Listing listing(String name) {
        Part part = parts.get(name);
        return part == null ? null : new IrListing(this, part).make();
    }
}
