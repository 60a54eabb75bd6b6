package io.bifocal.web.access;

import jakarta.servlet.DispatcherType;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpHeaders;
import org.springframework.security.authentication.LockedException;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configurers.AbstractHttpConfigurer;
import org.springframework.security.config.annotation.web.configurers.HeadersConfigurer;
import org.springframework.security.config.http.SessionCreationPolicy;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.authentication.AnonymousAuthenticationFilter;
import org.springframework.security.web.csrf.CsrfException;
import org.springframework.security.web.firewall.HttpFirewall;
import org.springframework.security.web.firewall.StrictHttpFirewall;
import org.springframework.security.web.header.writers.ReferrerPolicyHeaderWriter.ReferrerPolicy;
import org.springframework.security.web.savedrequest.HttpSessionRequestCache;
import org.springframework.web.servlet.config.annotation.ViewControllerRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** The API takes the token and never a cookie; the console takes a session and never the token. */
@Configuration(proxyBeanMethods = false)
class AccessRules implements WebMvcConfigurer {
    private static final String SIGN_IN = "/sign-in";
    private static final String POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
            + "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

    @Override
    public void addViewControllers(ViewControllerRegistry registry) {
        registry.addViewController(SIGN_IN).setViewName("sign-in");
    }

    /** Postgres cannot hold or compare a NUL. */
    @Bean
    HttpFirewall firewall() {
        var firewall = new StrictHttpFirewall();
        firewall.setAllowedParameterValues(value -> value.indexOf('\0') < 0);
        return firewall;
    }

    /** Has no session, so that probes, assets and error pages answer while the database is down. */
    @Bean
    @Order(1)
    SecurityFilterChain open(HttpSecurity http) {
        return sessionless(http)
                .securityMatchers(matchers -> matchers.requestMatchers("/health/*", "/assets/**", "/webjars/**")
                        .dispatcherTypeMatchers(DispatcherType.ERROR))
                .authorizeHttpRequests(requests -> requests.anyRequest().permitAll())
                .build();
    }

    @Bean
    @Order(2)
    SecurityFilterChain api(HttpSecurity http, Secrets secrets) {
        return sessionless(http)
                .securityMatcher("/api/**")
                .addFilterBefore(new TokenCheck(secrets), AnonymousAuthenticationFilter.class)
                .authorizeHttpRequests(requests -> requests.anyRequest().authenticated())
                .exceptionHandling(errors -> errors.authenticationEntryPoint((_, response, _) -> {
                    response.setHeader(HttpHeaders.WWW_AUTHENTICATE, "Bearer");
                    response.sendError(401, "The token is missing or wrong. Send it as 'Authorization: Bearer TOKEN'.");
                }))
                .build();
    }

    @Bean
    @Order(3)
    SecurityFilterChain console(HttpSecurity http, PasswordCheck passwords) {
        return http.headers(AccessRules::strict)
                .authenticationManager(passwords)
                .authorizeHttpRequests(requests -> requests.requestMatchers(SIGN_IN)
                        .permitAll()
                        .anyRequest()
                        .hasAuthority(passwords.authority()))
                .requestCache(cache -> cache.requestCache(pageToReturnTo()))
                .formLogin(form -> form.loginPage(SIGN_IN)
                        .failureHandler((_, response, failure) -> response.sendRedirect(
                                SIGN_IN + (failure instanceof LockedException ? "?wait" : "?wrong"))))
                .logout(logout -> logout.logoutUrl("/sign-out").logoutSuccessUrl(SIGN_IN))
                .exceptionHandling(errors -> errors.authenticationEntryPoint(
                                (request, response, _) -> signIn(request, response))
                        .accessDeniedHandler((request, response, denial) -> {
                            if (denial instanceof CsrfException) {
                                response.sendError(
                                        403, "This form is from an earlier session. Open it again and resend it.");
                            } else {
                                request.getSession().invalidate();
                                signIn(request, response);
                            }
                        }))
                .build();
    }

    /** A live view reloads its page, which then asks for the password and is returned to. */
    private static void signIn(HttpServletRequest request, HttpServletResponse response) throws IOException {
        if (isNavigation(request)) {
            response.sendRedirect(SIGN_IN);
        } else {
            response.setHeader("HX-Refresh", "true");
            response.setStatus(401);
        }
    }

    @SuppressWarnings("NullAway") // Null is how Spring is told not to add ?continue to the address.
    private static HttpSessionRequestCache pageToReturnTo() {
        var cache = new HttpSessionRequestCache();
        cache.setMatchingRequestParameterName(null);
        cache.setRequestMatcher(request -> request.getMethod().equals("GET")
                && isNavigation(request)
                && String.valueOf(request.getHeader(HttpHeaders.ACCEPT)).contains("text/html"));
        return cache;
    }

    private static boolean isNavigation(HttpServletRequest request) {
        return request.getHeader("HX-Request") == null;
    }

    private static HttpSecurity sessionless(HttpSecurity http) {
        return http.headers(AccessRules::strict)
                .csrf(AbstractHttpConfigurer::disable)
                .logout(AbstractHttpConfigurer::disable)
                .sessionManagement(sessions -> sessions.sessionCreationPolicy(SessionCreationPolicy.STATELESS));
    }

    private static void strict(HeadersConfigurer<HttpSecurity> headers) {
        headers.contentSecurityPolicy(policy -> policy.policyDirectives(POLICY))
                .referrerPolicy(referrer -> referrer.policy(ReferrerPolicy.SAME_ORIGIN));
    }
}
