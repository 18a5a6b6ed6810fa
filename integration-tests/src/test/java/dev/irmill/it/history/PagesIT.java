package dev.irmill.it.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.irmill.it.support.Api;
import dev.irmill.it.support.Programs;
import dev.irmill.it.support.SharedSystem;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.logging.Level;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogType;

/** The web pages in Chromium. An alert that a name set off would fail the next command that a test sends. */
@ExtendWith(SharedSystem.Resolver.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class PagesIT {
    private final Api api;
    private ChromeDriver browser;
    private Story story;

    PagesIT(SharedSystem system) {
        this.api = system.api();
    }

    @BeforeAll
    void startBrowser() {
        ChromeOptions options = new ChromeOptions()
                .setBinary(find("chromium"))
                .addArguments("--headless", "--disable-gpu", "--disable-quic", "--no-proxy-server")
                .addArguments("--disable-dev-shm-usage", "--disable-component-update", "--window-size=1360,900");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        ChromeDriverService driver = new ChromeDriverService.Builder()
                .usingDriverExecutable(find("chromedriver"))
                .build();
        browser = new ChromeDriver(driver, options);
        browser.manage().timeouts().implicitlyWait(Duration.ofMinutes(2));
        story = Story.tell(api);
    }

    private static File find(String program) {
        for (String folder : System.getenv("PATH").split(File.pathSeparator, -1)) {
            if (Files.isExecutable(Path.of(folder, program))) {
                return new File(folder, program);
            }
        }
        assertThat(System.getenv("IRMILL_REQUIRE_TOOLS"))
                .as("%s is not installed", program)
                .isNull();
        System.err.println("Skipping the tests of the web pages: " + program + " is not on the PATH");
        return Assumptions.abort(program + " is not on the PATH");
    }

    @AfterEach
    void nothingWentWrongOrBecameMarkup() {
        assertThat(browser.executeScript("return document.querySelectorAll('main :is(img, script, b)').length"))
                .isEqualTo(0L);
        assertThat(browser.manage().logs().get(LogType.BROWSER))
                .noneMatch(entry -> entry.getLevel().equals(Level.SEVERE));
    }

    @AfterAll
    void stopBrowser() {
        if (browser != null) {
            browser.quit();
        }
    }

    private void open(String page) {
        browser.get("about:blank");
        browser.get(api.server() + "/#" + page);
    }

    /** Waits for the text to show, and returns all that the page says. */
    private String await(String text) {
        return browser.findElement(By.xpath("//main[contains(., '" + text + "')]"))
                .getText();
    }

    private void press(String text) {
        browser.findElement(By.xpath("//main//*[self::a or self::button][. = '" + text + "']"))
                .sendKeys(Keys.ENTER);
    }

    @Test
    void anUploadLeadsToItsBatchAndFollowsItToTheEnd(@TempDir Path folder) throws IOException {
        Path module = Files.write(folder.resolve("uploaded.ll"), Programs.program(Programs.newSeed(), 2));
        open("batches");
        browser.findElement(By.name("file")).sendKeys(module.toString());
        press("Compile");

        assertThat(await("Download artifacts")).contains("uploaded.ll", "Time by pass", "sroa");
    }

    @Test
    void theKeyboardLeadsFromABatchToAFunctionsHistory() {
        open("batch?id=" + story.base());
        press("Reproduce");
        assertThat(await("To reproduce it")).contains("irmill compile", "ret i32 %other");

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
    }

    @Test
    void aSearchListsFunctionsInEitherTheme() {
        open("search?pass=gvn&label=" + story.label());
        assertThat(await("Newest first")).contains(Story.HOSTILE_FUNCTION).doesNotContain("bystander");

        String before = browser.findElement(By.tagName("body")).getCssValue("background-color");
        browser.findElement(By.id("theme")).sendKeys(Keys.ENTER);
        assertThat(browser.findElement(By.tagName("body")).getCssValue("background-color"))
                .isNotEqualTo(before);
    }
}
