package dev.irmill.it.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.logging.Level;
import org.junit.jupiter.api.Assumptions;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogType;

/** Chromium, showing the pages. An alert that a name set off would fail the next command that a test sends. */
public record Browser(ChromeDriver driver) implements AutoCloseable {
    public static Browser start() {
        ChromeOptions options = new ChromeOptions()
                .setBinary(find("chromium"))
                .addArguments("--headless", "--disable-gpu", "--disable-quic", "--no-proxy-server")
                .addArguments("--disable-dev-shm-usage", "--disable-component-update", "--window-size=1360,900");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        ChromeDriverService service = new ChromeDriverService.Builder()
                .usingDriverExecutable(find("chromedriver"))
                .build();
        ChromeDriver driver = new ChromeDriver(service, options);
        driver.manage().timeouts().implicitlyWait(Duration.ofMinutes(2));
        return new Browser(driver);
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

    public void open(String address) {
        driver.get("about:blank");
        driver.get(address);
    }

    /** Waits for the text to show, and returns all that the page says. */
    public String await(String text) {
        return driver.findElement(By.xpath("//main[contains(., '" + text + "')]"))
                .getText();
    }

    public void press(String text) {
        driver.findElement(By.xpath("//main//*[self::a or self::button][. = '" + text + "']"))
                .sendKeys(Keys.ENTER);
    }

    public WebElement field(String name) {
        return driver.findElement(By.name(name));
    }

    /** The errors since it was last asked: those of scripts, and requests that failed. */
    public List<String> errors() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .filter(entry -> entry.getLevel().equals(Level.SEVERE))
                .map(entry -> entry.getMessage())
                .toList();
    }

    /** Forgets the requests that were meant to fail, and fails on any other error. */
    public void forgiveFailedRequests() {
        assertThat(errors()).allMatch(error -> error.contains("Failed to load resource"));
    }

    @Override
    public void close() {
        driver.quit();
    }
}
