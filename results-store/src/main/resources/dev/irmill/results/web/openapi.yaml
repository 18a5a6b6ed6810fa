openapi: 3.1.0
info:
  title: irmill
  version: "1"
  description: >-
    Compiles batches of LLVM IR modules, and answers what changed between them and which pass did it.
    A list is `{items, next}`; pass `next` as `after` for the following page. Errors are RFC 9457 problem details.
servers:
  - url: /api/v1
security:
  - {}
  - token: []

paths:
  /batches:
    post:
      operationId: submitBatch
      summary: Submit a module, or a .tar, .tar.gz, .tar.zst or .zip of them
      parameters:
        - {name: label, in: query, schema: {type: string}}
        - {name: opt, in: query, description: The level; 3 only with a toolchain, schema: {type: integer, default: 2}}
        - {name: passes, in: query, description: "Names with commas between them, instead of the level's", schema: {type: string}}
        - {name: target, in: query, description: "Default: by each module's triple", schema: {$ref: "#/components/schemas/Target"}}
        - {name: mcpu, in: query, schema: {type: string}}
        - {name: emit, in: query, description: "Any of obj, asm, ll and log", schema: {type: string, default: obj}}
        - {name: cache, in: query, schema: {type: boolean, default: true}}
        - {name: toolchain, in: query, description: An LLVM that the operator registered, schema: {type: string}}
        - {name: name, in: query, description: The name of a single module, schema: {type: string, default: module.ll}}
        - {name: Idempotency-Key, in: header, description: "A repeated key gives the same batch, or 422 if the label, options or modules differ", schema: {type: string}}
      requestBody:
        required: true
        content: {application/octet-stream: {}}
      responses:
        "202": {$ref: "#/components/responses/Batch"}
        default: {$ref: "#/components/responses/Problem"}
    get:
      operationId: listBatches
      summary: List batches, the newest first
      parameters:
        - $ref: "#/components/parameters/label"
        - $ref: "#/components/parameters/since"
        - $ref: "#/components/parameters/until"
        - {name: state, in: query, schema: {enum: [running, done, cancelled]}}
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/after"
      responses:
        "200": {$ref: "#/components/responses/Batches"}
        default: {$ref: "#/components/responses/Problem"}

  /batches/{id}:
    parameters: [$ref: "#/components/parameters/id"]
    get:
      operationId: getBatch
      summary: One batch
      parameters:
        - {name: wait, in: query, description: "Seconds, at most 60, to wait for it to end", schema: {type: number}}
      responses:
        "200": {$ref: "#/components/responses/Batch"}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: deleteBatch
      summary: Delete a batch, and what no other batch shares with it
      responses:
        "204": {description: It is gone. Its space is freed in the background}
        default: {$ref: "#/components/responses/Problem"}

  /batches/{id}/cancel:
    parameters: [$ref: "#/components/parameters/id"]
    post:
      operationId: cancelBatch
      summary: Stop a batch
      responses:
        "200": {$ref: "#/components/responses/Batch"}
        default: {$ref: "#/components/responses/Problem"}

  /batches/{id}/retry:
    parameters: [$ref: "#/components/parameters/id"]
    post:
      operationId: retryBatch
      summary: Make a new batch of the failed modules
      responses:
        "202": {$ref: "#/components/responses/Batch"}
        default: {$ref: "#/components/responses/Problem"}

  /batches/{id}/artifacts:
    parameters: [$ref: "#/components/parameters/id"]
    get:
      operationId: downloadBatch
      summary: The artifacts of the modules that succeeded, and the sources of all, as one tar stream
      description: 409 while the batch runs, unless source is the only kind
      parameters:
        - {name: emit, in: query, description: "Default: the kinds that the batch emitted", schema: {type: string}}
        - {name: stamps, in: query, description: "Gives each entry a pax comment: the SHA-256 of its module's source, and of the optimized IR", schema: {type: boolean, default: false}}
      responses:
        "200": {description: The archive, content: {application/x-tar: {}}}
        default: {$ref: "#/components/responses/Problem"}

  /batches/{id}/modules:
    parameters: [$ref: "#/components/parameters/id"]
    get:
      operationId: listModulesOfBatch
      summary: A batch's modules, in the order of their upload
      parameters:
        - $ref: "#/components/parameters/filter"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/after"
      responses:
        "200": {$ref: "#/components/responses/Modules"}
        default: {$ref: "#/components/responses/Problem"}

  /batches/{id}/passes:
    parameters: [$ref: "#/components/parameters/id"]
    get:
      operationId: listPasses
      summary: Each pass's time, changes and rules, summed over the batch, the slowest first
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/after"
      responses:
        "200": {$ref: "#/components/responses/Passes"}
        default: {$ref: "#/components/responses/Problem"}

  /batches/{id}/failures:
    parameters: [$ref: "#/components/parameters/id"]
    get:
      operationId: listFailureGroups
      summary: A batch's failures by cause, the most frequent first
      parameters:
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/after"
      responses:
        "200": {$ref: "#/components/responses/FailureGroups"}
        default: {$ref: "#/components/responses/Problem"}

  /modules:
    get:
      operationId: findModules
      summary: Modules of all batches, the newest first
      parameters:
        - $ref: "#/components/parameters/filter"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/after"
      responses:
        "200": {$ref: "#/components/responses/Modules"}
        default: {$ref: "#/components/responses/Problem"}

  /modules/{id}:
    parameters: [$ref: "#/components/parameters/id"]
    get:
      operationId: getModule
      summary: One module
      responses:
        "200":
          description: The module
          content: {application/json: {schema: {$ref: "#/components/schemas/Module"}}}
        default: {$ref: "#/components/responses/Problem"}

  /modules/{id}/artifacts/{kind}:
    parameters:
      - $ref: "#/components/parameters/id"
      - {name: kind, in: path, required: true, schema: {enum: [source, ll, obj, asm, log]}}
    get:
      operationId: downloadArtifact
      summary: One artifact; obj and asm exist only if the batch emitted them
      responses:
        "200": {description: The bytes, content: {"*/*": {}}}
        default: {$ref: "#/components/responses/Problem"}

  /modules/{id}/functions:
    parameters: [$ref: "#/components/parameters/id"]
    get:
      operationId: listFunctionsOfModule
      summary: A module's functions, by name
      parameters:
        - {name: contains, in: query, description: Part of the name, schema: {type: string}}
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/after"
      responses:
        "200": {$ref: "#/components/responses/Functions"}
        default: {$ref: "#/components/responses/Problem"}

  /modules/{id}/function:
    parameters: [$ref: "#/components/parameters/id"]
    get:
      operationId: getFunction
      summary: One function's source, optimized IR, assembly and pass log
      parameters:
        - {name: name, in: query, required: true, schema: {type: string}}
      responses:
        "200":
          description: The texts
          content: {application/json: {schema: {$ref: "#/components/schemas/FunctionView"}}}
        default: {$ref: "#/components/responses/Problem"}

  /modules/{id}/replay:
    parameters: [$ref: "#/components/parameters/id"]
    get:
      operationId: replayFunction
      summary: One function's IR after each pass that changes it, made by a worker that runs the passes again
      parameters:
        - {name: function, in: query, required: true, schema: {type: string}}
      responses:
        "200":
          description: The steps
          content: {application/json: {schema: {$ref: "#/components/schemas/Replay"}}}
        default: {$ref: "#/components/responses/Problem"}

  /functions:
    get:
      operationId: findFunctions
      summary: Functions of all batches, the newest first. A page can be short and still have a next one
      parameters:
        - $ref: "#/components/parameters/filter"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/after"
      responses:
        "200": {$ref: "#/components/responses/Functions"}
        default: {$ref: "#/components/responses/Problem"}

  /history:
    get:
      operationId: getHistory
      summary: A module's or function's figures over time, the newest first; the filter must name one
      parameters:
        - $ref: "#/components/parameters/filter"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/after"
      responses:
        "200": {$ref: "#/components/responses/History"}
        default: {$ref: "#/components/responses/Problem"}

  /compare:
    get:
      operationId: compareBatches
      summary: What differs between two batches, and which pass did it
      parameters:
        - $ref: "#/components/parameters/base"
        - $ref: "#/components/parameters/head"
        - {name: pass, in: query, description: Only the items blamed on this pass, schema: {type: string}}
        - {name: rule, in: query, description: "Only those blamed on this rule, or on `none`", schema: {type: string}}
        - {name: module, in: query, description: "`*` matches anything", schema: {type: string}}
        - {name: function, in: query, schema: {type: string}}
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/after"
      responses:
        "200":
          description: The whole comparison's totals and groups, and a page of its functions
          content: {application/json: {schema: {$ref: "#/components/schemas/Comparison"}}}
        default: {$ref: "#/components/responses/Problem"}

  /diff:
    get:
      operationId: diffFunction
      summary: How one function's IR and assembly differ between two batches
      parameters:
        - $ref: "#/components/parameters/base"
        - $ref: "#/components/parameters/head"
        - {name: module, in: query, required: true, schema: {type: string}}
        - {name: function, in: query, required: true, schema: {type: string}}
      responses:
        "200":
          description: The diffs
          content: {application/json: {schema: {$ref: "#/components/schemas/Diff"}}}
        default: {$ref: "#/components/responses/Problem"}

  /export:
    get:
      operationId: export
      summary: Every function or module that a filter matches, streamed
      parameters:
        - {name: rows, in: query, schema: {enum: [functions, modules], default: functions}}
        - {name: format, in: query, schema: {enum: [jsonl, csv], default: jsonl}}
        - $ref: "#/components/parameters/filter"
      responses:
        "200": {description: A line for each, content: {application/x-ndjson: {}, text/csv: {}}}
        default: {$ref: "#/components/responses/Problem"}

components:
  securitySchemes:
    token: {type: http, scheme: bearer, description: Needed if the server has IRMILL_TOKEN}

  parameters:
    id: {name: id, in: path, required: true, schema: {type: integer, format: int64}}
    base: {name: base, in: query, required: true, description: A batch's id, schema: {type: integer, format: int64}}
    head: {name: head, in: query, required: true, description: A batch's id, schema: {type: integer, format: int64}}
    limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 50}}
    after: {name: after, in: query, description: The `next` of the page before, schema: {type: string}}
    label: {name: label, in: query, schema: {type: string}}
    since: {name: since, in: query, schema: {$ref: "#/components/schemas/Time"}}
    until: {name: until, in: query, schema: {$ref: "#/components/schemas/Time"}}
    filter:
      name: filter
      in: query
      description: Each property is a query parameter of its own, and all that are given must hold
      style: form
      explode: true
      schema:
        type: object
        properties:
          batch: {type: integer, format: int64}
          label: {type: string}
          since: {$ref: "#/components/schemas/Time"}
          until: {$ref: "#/components/schemas/Time"}
          state: {$ref: "#/components/schemas/ModuleState"}
          kind: {$ref: "#/components/schemas/FailureKind"}
          target: {$ref: "#/components/schemas/Target"}
          module: {type: string, description: "A name, in which `*` matches anything"}
          function: {type: string}
          pass: {type: string, description: A pass that changed something}
          rule: {type: string, description: A rule that fired}
          spills: {type: boolean, description: "If true, a register is spilled"}

  responses:
    Problem:
      description: Why the request was refused; 503 while the database is away, 507 while the disk is full
      content:
        application/problem+json:
          schema:
            type: object
            properties: {status: {type: integer}, title: {type: string}, detail: {type: string}, instance: {type: string}}
    Batch:
      description: The batch
      content: {application/json: {schema: {$ref: "#/components/schemas/Batch"}}}
    Batches:
      description: A page
      content:
        application/json:
          schema:
            type: object
            properties:
              items: {type: array, items: {$ref: "#/components/schemas/Batch"}}
              next: {$ref: "#/components/schemas/Cursor"}
    Modules:
      description: A page
      content:
        application/json:
          schema:
            type: object
            properties:
              items: {type: array, items: {$ref: "#/components/schemas/Module"}}
              next: {$ref: "#/components/schemas/Cursor"}
    Functions:
      description: A page
      content:
        application/json:
          schema:
            type: object
            properties:
              items: {type: array, items: {$ref: "#/components/schemas/Function"}}
              next: {$ref: "#/components/schemas/Cursor"}
    Passes:
      description: A page
      content:
        application/json:
          schema:
            type: object
            properties:
              items: {type: array, items: {$ref: "#/components/schemas/PassTotal"}}
              next: {$ref: "#/components/schemas/Cursor"}
    FailureGroups:
      description: A page
      content:
        application/json:
          schema:
            type: object
            properties:
              items: {type: array, items: {$ref: "#/components/schemas/FailureGroup"}}
              next: {$ref: "#/components/schemas/Cursor"}
    History:
      description: A page
      content:
        application/json:
          schema:
            type: object
            properties:
              items: {type: array, items: {$ref: "#/components/schemas/HistoryPoint"}}
              next: {$ref: "#/components/schemas/Cursor"}

  schemas:
    Cursor: {type: [string, "null"], description: Null on the last page}
    Time: {type: string, description: "When a batch was submitted: a date, a time with its offset, or an age such as `7d`"}
    Target: {enum: [x86_64, amdgpu]}
    ModuleState: {enum: [pending, succeeded, failed, cancelled]}
    FailureKind: {enum: [invalid-input, unsupported, limit, timeout, internal-error]}
    Counts: {type: object, additionalProperties: {type: integer}}
    Notes: {type: array, items: {type: string}, description: "What the answer lacks, in words"}
    Batch:
      type: object
      properties:
        id: {type: integer}
        label: {type: string}
        state: {enum: [running, done, cancelled]}
        counts:
          type: object
          properties:
            total: {type: integer}
            pending: {type: integer}
            succeeded: {type: integer}
            failed: {type: integer}
            cancelled: {type: integer}
            cached: {type: integer, description: The part of `succeeded` that ran no stage}
        options:
          type: object
          properties:
            opt: {type: integer}
            passes: {type: [string, "null"]}
            target: {type: [string, "null"]}
            mcpu: {type: string}
            emit: {type: string}
            cache: {type: boolean}
            toolchain: {type: string}
        createdAt: {type: string, format: date-time}
        finishedAt: {type: [string, "null"], format: date-time}
        skipped: {type: integer, description: Files of the upload that were not modules}
        retryOf: {type: [integer, "null"]}
        warnings:
          description: Given for a single batch that has ended
          type: array
          items: {type: object, properties: {message: {type: string}, modules: {type: integer}}}
    Failure:
      type: [object, "null"]
      properties:
        kind: {$ref: "#/components/schemas/FailureKind"}
        message: {type: string}
        line: {type: [integer, "null"]}
        column: {type: [integer, "null"]}
        sourceLine: {type: [string, "null"]}
        trace: {type: [string, "null"]}
    Figures:
      type: [object, "null"]
      description: A back end's figures are null if none ran, and the registers on a CPU
      properties:
        instructionsBefore: {type: integer, description: IR instructions in the input}
        instructions: {type: integer, description: IR instructions after the mid-level passes}
        codeSize: {type: [integer, "null"], description: Bytes of machine code}
        spills: {type: [integer, "null"]}
        vgprs: {type: [integer, "null"], description: "For a module, the most of any function"}
        sgprs: {type: [integer, "null"]}
        compileNanos: {type: [integer, "null"], description: "For modules only; if cached, the time of the first run"}
    Module:
      type: object
      properties:
        id: {type: integer}
        batch: {type: integer}
        label: {type: string}
        createdAt: {type: string, format: date-time}
        name: {type: string}
        state: {$ref: "#/components/schemas/ModuleState"}
        cached: {type: boolean}
        target: {type: [string, "null"]}
        sourceBytes: {type: integer}
        error: {$ref: "#/components/schemas/Failure"}
        functions: {type: [integer, "null"]}
        figures: {$ref: "#/components/schemas/Figures"}
        build: {type: [string, "null"], description: The build of the compiler that optimized it}
        artifacts: {type: array, items: {type: string}, description: The kinds that can be downloaded}
    Function:
      type: object
      properties:
        batch: {type: integer}
        label: {type: string}
        createdAt: {type: string, format: date-time}
        moduleId: {type: integer}
        module: {type: string}
        function: {type: string}
        deleted: {type: boolean, description: Whether a pass removed it}
        fingerprint: {type: [string, "null"]}
        figures: {$ref: "#/components/schemas/Figures"}
        passes: {type: array, items: {type: string}, description: Those that changed it}
        rules: {$ref: "#/components/schemas/Counts"}
    HistoryPoint:
      type: object
      properties:
        batch: {type: integer}
        label: {type: string}
        createdAt: {type: string, format: date-time}
        moduleId: {type: integer}
        module: {type: string}
        function: {type: [string, "null"]}
        state: {$ref: "#/components/schemas/ModuleState"}
        build: {type: [string, "null"]}
        fingerprint: {type: [string, "null"], description: Equal where the optimized IR is the same but for local names}
        figures: {$ref: "#/components/schemas/Figures"}
    PassTotal:
      type: object
      properties:
        pass: {type: string}
        nanos: {type: integer}
        changes: {type: integer, description: How often it changed a function}
        instructionsRemoved: {type: integer}
        rules: {$ref: "#/components/schemas/Counts"}
    FailureGroup:
      type: object
      properties:
        kind: {$ref: "#/components/schemas/FailureKind"}
        cause: {type: string, description: "The message, less names and numbers"}
        count: {type: integer}
        example: {$ref: "#/components/schemas/Module"}
        file: {type: string, description: The name under which the commands keep the example}
        compile: {type: string, description: "The command that fails alike, given that file"}
        reproduce: {type: string, description: A command that fetches the file and compiles it}
    FunctionView:
      type: object
      properties:
        function: {type: string}
        source: {type: [string, "null"]}
        ll: {type: [string, "null"]}
        asm: {type: [string, "null"]}
        log: {type: array, items: {type: object}, description: Its lines of the pass log}
        notes: {$ref: "#/components/schemas/Notes"}
    Replay:
      type: object
      properties:
        function: {type: string}
        buildChanged: {type: boolean, description: Whether another build of the optimizer ran the batch}
        matchesLog: {type: [boolean, "null"], description: Whether every step gave the fingerprint that the log has; null for a toolchain}
        notes: {$ref: "#/components/schemas/Notes"}
        steps:
          type: array
          items:
            type: object
            properties:
              pass: {type: string}
              step: {type: integer}
              ir: {type: string, description: Empty if the pass deleted the function}
              diff: {type: [string, "null"]}
    Diff:
      type: object
      description: Unified diffs, each empty if nothing differs and null if a side cannot be had
      properties:
        baseModule: {type: integer}
        headModule: {type: integer}
        firstDifferingPass: {type: [string, "null"], description: "For two toolchains only, from replaying both"}
        ll: {type: [string, "null"]}
        asm: {type: [string, "null"]}
        notes: {$ref: "#/components/schemas/Notes"}
    FunctionChange:
      type: object
      properties:
        module: {type: string}
        function: {type: string}
        firstDifferingPass: {type: string, description: "A pass's name, `input` or `ambiguous`"}
        rule: {type: [string, "null"], description: The rule of that pass whose count differs most}
        via: {type: [string, "null"], description: The inlined callee in which the change began}
        surfacedIn: {type: [string, "null"], description: "Where the function's own fingerprints part, if the cause lies outside it"}
        candidates: {type: array, items: {type: string}, description: The possible causes of an ambiguous difference}
        instructionsDelta: {type: integer}
        codeSizeDelta: {type: integer}
        base: {$ref: "#/components/schemas/Figures"}
        head: {$ref: "#/components/schemas/Figures"}
    FailedModules:
      type: array
      items: {type: object, properties: {id: {type: integer}, module: {type: string}, kind: {type: string}, message: {type: string}}}
    Comparison:
      type: object
      properties:
        base: {$ref: "#/components/schemas/Batch"}
        head: {$ref: "#/components/schemas/Batch"}
        totals:
          description: By the name of the figure, over the modules that have it in both batches
          type: object
          additionalProperties: {type: object, properties: {base: {type: integer}, head: {type: integer}}}
        modules:
          type: object
          properties:
            compared: {type: integer, description: Those that compiled in both}
            differing: {type: integer}
            onlyInBase: {type: integer}
            onlyInHead: {type: integer}
            newlyFailing: {$ref: "#/components/schemas/FailedModules"}
            newlyFixed: {$ref: "#/components/schemas/FailedModules"}
        functionsDiffering: {type: integer}
        groups:
          description: The changes by pass and rule, the largest group first
          type: array
          items:
            type: object
            properties:
              firstDifferingPass: {type: string}
              rule: {type: [string, "null"]}
              count: {type: integer}
              instructionsDelta: {type: integer}
              codeSizeDelta: {type: integer}
              example: {$ref: "#/components/schemas/FunctionChange"}
        notes: {$ref: "#/components/schemas/Notes"}
        items: {type: array, items: {$ref: "#/components/schemas/FunctionChange"}, description: The largest change first}
        next: {$ref: "#/components/schemas/Cursor"}
