package dev.irmill.pipeline;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A row of {@link BatchOption} while it is being written. */
final class OptionDeclaration {
    final BatchOption.Type type;
    final @Nullable Object fallback;
    String title = "";
    String help = "";
    String valueName = "";
    List<String> choices = List.of();
    UnaryOperator<String> normalForm = UnaryOperator.identity();
    final Map<Decision, Predicate<CompileOptions>> decisions = new EnumMap<>(Decision.class);

    private OptionDeclaration(BatchOption.Type type, @Nullable Object fallback) {
        this.type = type;
        this.fallback = fallback;
    }

    static OptionDeclaration level(int fallback) {
        return new OptionDeclaration(BatchOption.Type.LEVEL, fallback);
    }

    static OptionDeclaration toggle(boolean fallback) {
        return new OptionDeclaration(BatchOption.Type.TOGGLE, fallback);
    }

    /** @param valueName what stands for the value in a command's help */
    static OptionDeclaration text(String valueName, @Nullable String fallback) {
        OptionDeclaration option = new OptionDeclaration(BatchOption.Type.TEXT, fallback);
        option.valueName = valueName;
        return option;
    }

    /** Its name in the form, and the sentence for the flag and the query parameter. */
    OptionDeclaration described(String formTitle, String sentence) {
        title = formTitle;
        help = sentence;
        return this;
    }

    /** Has the form show a menu of these. Flags and parameters may take more. */
    OptionDeclaration offering(String... values) {
        choices = List.of(values);
        return this;
    }

    /** Stored batches go through this too, so it must never come to refuse what a release accepted. */
    OptionDeclaration readBy(UnaryOperator<String> reader) {
        normalForm = reader;
        return this;
    }

    /** @param refusal the message for any other value, which {@code %s} stands for */
    OptionDeclaration matching(String regex, String refusal) {
        Pattern pattern = Pattern.compile(regex);
        return readBy(value -> {
            if (!pattern.matcher(value).matches()) {
                throw new IllegalArgumentException(refusal.formatted(value));
            }
            return value;
        });
    }

    OptionDeclaration decides(Decision decision) {
        return decides(decision, options -> true);
    }

    OptionDeclaration decides(Decision decision, Predicate<CompileOptions> when) {
        decisions.put(decision, when);
        return this;
    }
}
