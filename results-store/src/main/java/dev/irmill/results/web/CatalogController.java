package dev.irmill.results.web;

import dev.irmill.pipeline.api.Catalog;
import dev.irmill.pipeline.service.Roster;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** The route that tells the pages what the tables of options and figures hold. */
@RestController
class CatalogController {
    private final Roster roster;

    CatalogController(Roster roster) {
        this.roster = roster;
    }

    /** The options that a batch takes, and the figures that are measured. */
    @GetMapping("/api/v1/catalog")
    Catalog getCatalog() {
        return Catalog.ofThisBuild(roster.toolchains());
    }
}
