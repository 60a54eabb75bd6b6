package io.bifocal.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.bifocal.web.Site.Answer;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;

class AccessTest {
    private static final Site SITE = Site.shared();

    private record Route(String method, String path) {
        HttpRequest.Builder request() {
            return SITE.anonymous(path).method(method, BodyPublishers.noBody());
        }
    }

    /** A browser's cookie, with the CSRF token of the last form that it saw. */
    private record Visitor(String cookie, String csrf) {
        static Visitor arrive() {
            Answer page = Site.send(SITE.anonymous("/sign-in"));
            var csrf = Pattern.compile("name=\"_csrf\" value=\"([^\"]+)")
                    .matcher(page.response().body());
            assertThat(csrf.find()).isTrue();
            return new Visitor(cookieOf(page), csrf.group(1));
        }

        Answer signIn(String password) {
            return post("/sign-in", "username=admin&password=" + password + "&_csrf=" + csrf, cookie);
        }
    }

    @Test
    void everyApiRouteRefusesAnythingButTheToken() {
        String session = signIn();

        assertThat(routes("/api/.*")).hasSizeGreaterThan(10).allSatisfy(route -> {
            Site.send(route.request()).isProblem(401, "Authorization: Bearer");
            Site.send(route.request().header("Cookie", session)).isProblem(401, "token");
            for (String wrong : List.of("", Site.PASSWORD, Site.TOKEN + "x", Site.TOKEN.substring(1))) {
                Site.send(route.request().header("Authorization", "Bearer " + wrong))
                        .isProblem(401, "token");
            }
        });
    }

    @Test
    void everyConsoleRouteNeedsASignIn() {
        assertThat(routes("(?!/api/|/health/).*")).hasSizeGreaterThan(10).allSatisfy(route -> {
            Answer answer = Site.send(route.request().header("Authorization", "Bearer " + Site.TOKEN));

            if (route.method().equals("GET")) {
                assertThat(answer.header("Location")).endsWith("/sign-in");
            } else {
                assertThat(answer.status()).isEqualTo(403);
            }
        });
    }

    @Test
    void aFormFromAnotherSiteIsRefusedEvenWithTheCookie() {
        String session = signIn();

        assertThat(Site.send(SITE.anonymous("/datasets").header("Cookie", session))
                        .status())
                .isEqualTo(200);
        assertThat(post("/datasets", "name=a&folder=" + SITE.data, session).status())
                .isEqualTo(403);
    }

    @Test
    void theCookieIsNewAtSignInHiddenFromScriptsAndNamedAfterThePort() {
        Visitor visitor = Visitor.arrive();
        Answer answer = visitor.signIn(Site.PASSWORD);

        assertThat(answer.header("Set-Cookie"))
                .startsWith("bifocal-" + SITE.url.getPort() + "=")
                .contains("HttpOnly", "SameSite=Lax")
                .doesNotContain(visitor.cookie());
    }

    @Test
    void afterFiveWrongPasswordsEvenTheRightOneMustWait() {
        Visitor visitor = Visitor.arrive();
        for (int guess = 0; guess < 5; guess++) {
            assertThat(visitor.signIn("guess").header("Location")).endsWith("?wrong");
        }

        assertThat(visitor.signIn(Site.PASSWORD).header("Location")).endsWith("?wait");
        await().atMost(Duration.ofMinutes(1))
                .until(() -> !visitor.signIn(Site.PASSWORD).header("Location").endsWith("?wait"));
    }

    @Test
    void pagesAndErrorsCarryTheContentSecurityPolicy() {
        for (String path : List.of("/sign-in", "/assets/unknown.js", "/api/v1/experiments")) {
            assertThat(Site.send(SITE.anonymous(path)).header("Content-Security-Policy"))
                    .as(path)
                    .startsWith("default-src 'none'")
                    .doesNotContain("unsafe");
        }
    }

    @Test
    void probesNeedNoTokenAndOpenNoSession() {
        assertThat(routes("/health/.*")).hasSize(2).allSatisfy(route -> {
            Answer answer = Site.send(route.request());

            assertThat(answer.status()).isEqualTo(200);
            assertThat(answer.header("Set-Cookie")).isEmpty();
        });
    }

    /** Taken from the program itself, so that a new route cannot be forgotten. */
    private static List<Route> routes(String pattern) {
        return SITE.bean(RequestMappingHandlerMapping.class).getHandlerMethods().keySet().stream()
                .flatMap(mapping -> mapping.getMethodsCondition().getMethods().stream()
                        .flatMap(method -> mapping.getPatternValues().stream()
                                .map(path -> new Route(method.name(), path.replaceAll("\\{\\w+}", "x")))))
                .filter(route -> route.path().matches(pattern))
                .toList();
    }

    private static String signIn() {
        return cookieOf(Visitor.arrive().signIn(Site.PASSWORD));
    }

    private static Answer post(String path, String form, String cookie) {
        return Site.send(SITE.anonymous(path)
                .header("Cookie", cookie)
                .header("Content-Type", "application/x-www-form-urlencoded")
                .POST(BodyPublishers.ofString(form)));
    }

    private static String cookieOf(Answer answer) {
        return answer.header("Set-Cookie").replaceFirst(";.*", "");
    }
}
