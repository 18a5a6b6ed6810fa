package dev.irmill.it.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.it.support.Api;
import dev.irmill.it.support.Browser;
import dev.irmill.it.support.Programs;
import dev.irmill.it.support.SharedSystem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;

/** The web pages in Chromium. */
@ExtendWith(SharedSystem.Resolver.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class PagesIT {
    private final Api api;
    private Browser browser;
    private Story story;

    PagesIT(SharedSystem system) {
        this.api = system.api();
    }

    @BeforeAll
    void startBrowser() {
        browser = Browser.start();
        story = Story.tell(api);
    }

    @AfterEach
    void nothingWentWrongOrBecameMarkup() {
        assertThat(browser.driver()
                        .executeScript("return document.querySelectorAll('main :is(img, script, b)').length"))
                .isEqualTo(0L);
        assertThat(browser.errors()).isEmpty();
    }

    @AfterAll
    void stopBrowser() {
        if (browser != null) {
            browser.close();
        }
    }

    private void open(String page) {
        browser.open(api.server() + "/#" + page);
    }

    private String await(String text) {
        return browser.await(text);
    }

    private void press(String text) {
        browser.press(text);
    }

    @Test
    void anUploadLeadsToItsBatchAndFollowsItToTheEnd(@TempDir Path folder) throws IOException {
        Map<String, byte[]> files =
                Map.of("uploaded.ll", Programs.program(Programs.newSeed(), 2), "README.txt", new byte[1]);
        open("batches");
        browser.field("file")
                .sendKeys(
                        Files.write(folder.resolve("some.tar"), Api.tar(files)).toString());
        browser.field("passes").sendKeys(" ");
        browser.driver().executeScript("""
                const bar = document.querySelector('progress');
                new MutationObserver(() => window.sent = bar.value).observe(bar, { attributes: true });""");
        press("Compile");

        assertThat(await("Download artifacts"))
                .contains("uploaded.ll", "Time by pass", "sroa", "-O2", "Skipped 1 file", "README.txt");
        assertThat(browser.driver().executeScript("return window.sent")).isEqualTo(1L);
    }

    @Test
    void aToolchainIsChosenFromAMenu(@TempDir Path folder) throws IOException {
        open("batches");
        browser.field("file")
                .sendKeys(
                        Files.writeString(folder.resolve("m.ll"), ";count 41\n").toString());
        browser.field("toolchain").findElement(By.cssSelector("[value=fake]")).click();
        browser.field("emit").findElement(By.cssSelector("[value=ll]")).click();
        press("Compile");

        assertThat(await("Download artifacts")).contains("fake · -O2").containsPattern("licm.NumHoisted\\s+41");
    }

    @Test
    void aBatchSaysWhyModulesFailedLeadsToItsRetryAndCanBeDeleted() {
        Map<String, byte[]> modules = Map.of(
                "huge.ll",
                new byte[SharedSystem.MAX_MODULE_BYTES + 1],
                "bad.ll",
                Programs.bytes("define i32 @f() { ret i32 %lost }"));
        long id = api.compile("emit=ll", modules).id();
        open("batch?id=" + id);
        assertThat(await("Why it failed")).contains("%lost is not defined", "past the module size limit");

        press("Retry the failed");
        await("a retry of");
        assertThat(await("Download artifacts")).contains("it was not kept: submit it again");
        press("#" + id);
        await("retried as");
        press("Delete");
        browser.driver().switchTo().alert().accept();

        await("Submit a batch");
        assertThat(api.get("/api/v1/batches/" + id).statusCode()).isEqualTo(404);
    }

    @Test
    void aRunningBatchFollowsItsModulesAndNoticesWhenTheServiceOrItselfIsGone(@TempDir Path first, @TempDir Path second)
            throws IOException {
        Map<String, byte[]> modules = Map.of(
                "a.ll", Programs.bytes("await " + first + "\n"), "b.ll", Programs.bytes("await " + second + "\n"));
        long id = api.submit("toolchain=fake&emit=ll", modules).id();
        open("batch?id=" + id);
        await("b.llpending");

        Files.createFile(first.resolve("go"));
        assertThat(await("a.llsucceeded")).contains("running");

        block("*/api/*");
        assertThat(await("The service does not answer")).doesNotContain("running");
        api.send(api.request("/api/v1/batches/" + id).DELETE());
        block();
        assertThat(await("This batch has been deleted")).doesNotContain("running", "Cancel");
        browser.forgiveFailedRequests();
    }

    private void block(String... addresses) {
        browser.driver().executeCdpCommand("Network.enable", Map.of());
        browser.driver().executeCdpCommand("Network.setBlockedURLs", Map.of("urls", List.of(addresses)));
    }

    @Test
    void namesAreDemangledAndFoundByParts() {
        String label = "Pages" + Programs.newSeed();
        api.compile("label=" + label, Map.of("Odd.ll", Programs.bytes(Story.ODD_NAMES)));
        open("search");
        browser.field("label").sendKeys(label.substring(1).toUpperCase(Locale.ROOT));
        browser.field("module").sendKeys("odd");
        browser.field("rule").sendKeys("Inline");
        browser.field("function").sendKeys("shape::", Keys.ENTER);
        await("Times fired");
        press("geo::Shape::area(int)");
        assertThat(await("Pass log of geo::Shape::area(int)")).contains("; geo::Shape::area(int)", "app::helper");

        Map.of("unnamed#1", "$201", "hidden", "$202", "raw", "$203").forEach((function, operand) -> {
            press(function);
            await(operand);
        });
    }

    @Test
    void aSearchGoesOnPastPagesThatAreEmpty() {
        Map<String, byte[]> modules =
                new TreeMap<>(Map.of("z.ll", Programs.bytes("define void @Haystack_Needle() {\n  ret void\n}\n")));
        IntStream.range(0, 2_100).forEach(i -> modules.put("m" + i + ".ll", Programs.bytes("")));
        long id = api.compile("emit=ll&opt=0", modules).id();

        open("search?function=needle&batch=%23" + id);

        assertThat(await("Newest first")).contains("Haystack_Needle");
    }

    @Test
    void anErrorLeavesTheForm() {
        open("search?batch=ten");
        assertThat(browser.driver().findElement(By.cssSelector("[role=alert]")).getText())
                .contains("batch");
        assertThat(browser.field("batch").getDomProperty("value")).isEqualTo("ten");

        open("compare?base=0&head=" + story.head());
        await("there is no batch 0");
        assertThat(browser.field("head").getDomProperty("value")).isEqualTo(Long.toString(story.head()));
        browser.forgiveFailedRequests();
    }

    @Test
    void aHistoryHasALineForEachSetOfOptions() {
        String name = "plotted" + Programs.newSeed() + ".ll";
        for (String options : List.of("opt=0", "opt=1", "opt=0")) {
            api.compile("emit=ll&" + options, Map.of(name, Programs.bytes(Story.ODD_NAMES)));
        }

        open("history?module=" + name + "&function=unnamed%230");

        assertThat(await("Newest first")).contains("inlined or deleted", "-O0", "-O1");
        WebElement plot = browser.driver().findElement(By.cssSelector("svg[aria-label=Instructions]"));
        assertThat(plot.findElements(By.tagName("circle"))).hasSize(2);
        assertThat(plot.findElements(By.className("missing"))).hasSize(1);
        assertThat(plot.findElement(By.tagName("polyline"))
                        .getDomAttribute("points")
                        .split(" "))
                .hasSize(2);
    }

    @Test
    void theApiIsAPage() {
        open("api");
        browser.driver()
                .findElement(By.xpath("//summary[code = '/api/v1/compare']"))
                .click();

        assertThat(await("Routes"))
                .contains("base (required)", "with Comparison")
                .doesNotContain("<code>", "openapi: 3");
    }

    @Test
    void nothingOverflowsAPhone() {
        Map<String, Object> phone = Map.of("width", 375, "height", 700, "deviceScaleFactor", 1, "mobile", true);
        browser.driver().executeCdpCommand("Emulation.setDeviceMetricsOverride", phone);
        try {
            for (String page : List.of(
                    "batches",
                    "batch?id=" + story.base(),
                    "compare?base=" + story.base() + "&head=" + story.head(),
                    "search?label=" + story.label(),
                    "history?module=dir/loads.ll")) {
                open(page);
                browser.driver().findElement(By.tagName("table"));

                Object widest = browser.driver()
                        .executeScript(
                                "return Math.max(...[...document.querySelectorAll('td, a, button, input, select')].map(each => Math.floor(each.getBoundingClientRect().right)))");
                assertThat((Long) widest).as(page).isLessThanOrEqualTo(375);
            }
        } finally {
            browser.driver().executeCdpCommand("Emulation.clearDeviceMetricsOverride", Map.of());
        }
    }

    @Test
    void theKeyboardLeadsFromABatchToAFunctionsHistory() {
        open("batch?id=" + story.base());
        press("Reproduce");
        assertThat(await("To reproduce it")).contains("irmill compile", "ret i32 %other");

        press("Reduce");
        assertThat(await("Reduced to")).contains("It still shows: invalid-input");

        press(Story.HOSTILE_MODULE);
        press(Story.HOSTILE_FUNCTION);
        assertThat(await("Pass log of =1+1")).contains(Story.HOSTILE_MODULE, "<script>alert(2)</script>", "imul");

        press("Replay");
        await("After step 2, gvn");

        open("history?function=%3D1%2B1&module=*onerror*");
        assertThat(await("Code bytes")).contains(story.label());
    }

    @Test
    void aComparisonOpensADiff() {
        open("compare?base=" + story.base() + "&head=" + story.head());
        press("Diff");

        assertThat(await("Open in base")).contains("Newly failing (1)", "gvn", Story.HOSTILE_MODULE, "= load i32");

        press("Reduce");
        assertThat(await("Reduced to")).contains("differs, first at gvn");

        browser.field("function").sendKeys("nothing like it", Keys.ENTER);
        await("None of the functions that differ passes this filter");
    }

    @Test
    void aSearchListsFunctionsInEitherTheme() {
        open("search?pass=gvn&label=" + story.label());
        assertThat(await("Newest first")).contains(Story.HOSTILE_FUNCTION).doesNotContain("bystander");

        String before = browser.driver().findElement(By.tagName("body")).getCssValue("background-color");
        browser.driver().findElement(By.id("theme")).sendKeys(Keys.ENTER);
        assertThat(browser.driver().findElement(By.tagName("body")).getCssValue("background-color"))
                .isNotEqualTo(before);
    }
}
