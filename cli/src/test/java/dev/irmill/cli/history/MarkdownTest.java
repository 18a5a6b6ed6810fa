package dev.irmill.cli.history;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MarkdownTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "@octocat",
                "#12",
                "<img src=x>",
                "[a](b)",
                "*bold*",
                "a_b_c",
                "www.example.org",
                "http://a",
                ":smile:"
            })
    void whatCouldMeanSomethingBecomesCode(String text) {
        assertThat(Markdown.text(text)).isEqualTo("`" + text + "`");
    }

    @Test
    void nothingEndsACellOrAFenceEarly() {
        assertThat(Markdown.text("+1.25%")).isEqualTo("+1.25%");
        assertThat(Markdown.cell(Markdown.code("a|`b"))).isEqualTo("`` a\\|`b ``");
        assertThat(Markdown.block("diff", "```\n")).isEqualTo("````diff\n```\n````\n");
    }
}
