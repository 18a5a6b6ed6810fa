package dev.irmill.pipeline.text;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Makes the listing of one part of a module: its lines, and then the definitions that they refer to by number. */
final class IrListing {
    private static final String NAME = "(?:\"[^\"]*\"|[-\\w$.]+)";
    private static final Pattern LOCAL_OR_STRING = Pattern.compile("%" + NAME + "|\"[^\"]*\"");
    private static final Pattern ARGUMENT = Pattern.compile("(?<=[^(,] )%" + NAME + "(?=[,)])");
    private static final Pattern DEFINITION = Pattern.compile("  (%" + NAME + ") = |(" + NAME + "):");

    /** A longer variable gets a line for each element, unless that makes too many for a diff. */
    private static final int LONG_LINE = 160;

    private static final int MOST_ELEMENTS = 20_000;

    private final String text;
    private final ModuleText.Part part;
    private final TokenHash tokens;
    private final Set<String> locals = new HashSet<>();
    private final List<String> given = new ArrayList<>();
    private final List<Line> lines = new ArrayList<>();

    IrListing(ModuleText module, ModuleText.Part part) {
        this.text = module.text;
        this.part = part;
        this.tokens = new TokenHash(module);
    }

    Listing make() {
        switch (part.kind()) {
            case FUNCTION -> addFunction(linesOf(part.span()));
            case VARIABLE -> addVariable();
            default -> linesOf(part.span()).forEach(line -> add(line, line.start()));
        }
        StringBuilder whole = new StringBuilder(textOf(part.span()));
        String separator = "\n\n";
        for (ModuleText.Part referent : List.copyOf(tokens.visited())) {
            if (!referent.equals(part)) {
                add(referent.span(), referent.body());
                whole.append(separator).append(textOf(referent.span()));
                separator = "\n";
            }
        }
        return new Listing(whole.toString(), lines, given, LOCAL_OR_STRING);
    }

    private String textOf(Span span) {
        return text.substring(span.start(), span.end());
    }

    private List<Span> linesOf(Span span) {
        List<Span> all = new ArrayList<>();
        int start = span.start();
        while (start < span.end()) {
            int end = Spelling.endOfLine(text, start);
            all.add(new Span(start, end));
            start = end + 1;
        }
        return all;
    }

    /** Adds a line of which all from some place on counts. */
    private void add(Span line, int from) {
        lines.add(new Line(textOf(line), null, List.of(term(from, line.end()))));
    }

    private Line.Term term(int start, int end) {
        List<String> uses = new ArrayList<>();
        return new Line.Term(tokens.of(start, end, name -> locals.contains(name) && uses.add(name)), uses);
    }

    private void addVariable() {
        Span whole = part.span();
        List<Integer> breaks =
                whole.end() - whole.start() > LONG_LINE ? separators(part.body(), whole.end(), 1) : List.of();
        int start = whole.start();
        for (int comma : breaks.size() > MOST_ELEMENTS ? List.<Integer>of() : breaks) {
            add(new Span(start, comma + 1), Math.max(start, part.body()));
            start = comma + 1;
        }
        add(new Span(start, whole.end()), Math.max(start, part.body()));
    }

    /** The commas that stand within so many brackets. */
    private List<Integer> separators(int start, int end, int wantedDepth) {
        List<Integer> commas = new ArrayList<>();
        int depth = 0;
        int at = start;
        while (at < end) {
            char next = text.charAt(at);
            depth += "[{(".indexOf(next) >= 0 ? 1 : 0;
            depth -= "]})".indexOf(next) >= 0 ? 1 : 0;
            if (next == ',' && depth == wantedDepth) {
                commas.add(at);
            }
            at = next == '"' ? Spelling.endOfName(text, at) : at + 1;
        }
        return commas;
    }

    /** The entry block's label is no line of a diff, since a block without a name has none. */
    private void addFunction(List<Span> all) {
        List<Span> body = new ArrayList<>(all.subList(1, all.size()));
        body.removeIf(line -> text.startsWith("    #dbg_", line.start()));
        matchIn(ARGUMENT, all.get(0)).results().forEach(argument -> given.add(argument.group()));
        long numbered =
                given.stream().filter(name -> Spelling.isDigit(name.charAt(1))).count();
        boolean labelled = !body.isEmpty() && isLabel(body.get(0));
        given.add(0, labelled ? Objects.requireNonNull(definedBy(body.remove(0))) : "%" + numbered);
        locals.addAll(given);
        body.stream().map(this::definedBy).filter(Objects::nonNull).forEach(locals::add);
        add(all.get(0), all.get(0).start());
        body.forEach(this::addBodyLine);
    }

    private Matcher matchIn(Pattern pattern, Span line) {
        return pattern.matcher(text).region(line.start(), line.end());
    }

    private boolean isLabel(Span line) {
        return text.charAt(line.start()) != ' ' && definedBy(line) != null;
    }

    private @Nullable String definedBy(Span line) {
        Matcher definition = matchIn(DEFINITION, line);
        if (!definition.lookingAt()) {
            return null;
        }
        return definition.group(1) != null ? definition.group(1) : "%" + definition.group(2);
    }

    private void addBodyLine(Span line) {
        String defined = definedBy(line);
        if (defined == null) {
            add(line, line.start());
        } else if (isLabel(line)) {
            lines.add(new Line(defined.substring(1) + ":", defined, List.of(new Line.Term(':', List.of()))));
        } else {
            int operation = line.start() + ("  " + defined + " = ").length();
            boolean isPhi = text.startsWith("phi ", operation);
            lines.add(new Line(
                    textOf(line),
                    defined,
                    isPhi ? termsOfPhi(operation, line.end()) : List.of(term(operation, line.end()))));
        }
    }

    private List<Line.Term> termsOfPhi(int start, int end) {
        int firstEntry = text.indexOf(" [ ", start);
        if (firstEntry < 0 || firstEntry > end) {
            return List.of(term(start, end));
        }
        List<Line.Term> terms = new ArrayList<>(List.of(term(start, firstEntry)));
        int from = firstEntry;
        for (int comma : separators(firstEntry, end, 0)) {
            terms.add(term(from, comma));
            from = comma + 1;
        }
        terms.add(term(from, end));
        return terms;
    }
}
