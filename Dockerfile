# One image for all five services. The command names the jar to run.
FROM eclipse-temurin:17-jdk AS build
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/root/.m2 \
    ./mvnw -B -q -Dquick -Dmaven.test.skip -am package \
        -pl frontend-svc,midend-svc,backend-x86-svc,backend-amdgpu-svc,results-store \
    && mkdir /jars \
    && for jar in */target/*-app.jar; do cp "$jar" "/jars/${jar%%/*}.jar"; done

FROM eclipse-temurin:17-jre
RUN apt-get update \
    && apt-get install -y --no-install-recommends curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --no-create-home irmill
COPY --from=build /jars /src/cli/src/main/dist/conf/throughput.options /opt/irmill/
WORKDIR /opt/irmill
USER 10001
EXPOSE 8080
ENTRYPOINT ["java", "@throughput.options", "-XX:InitialRAMPercentage=70", "-XX:MaxRAMPercentage=70", "-jar"]
