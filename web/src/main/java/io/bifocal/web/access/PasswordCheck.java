package io.bifocal.web.access;

import java.time.InstantSource;
import java.util.Objects;
import org.springframework.security.authentication.AuthenticationManager;
import org.springframework.security.authentication.BadCredentialsException;
import org.springframework.security.authentication.LockedException;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.authority.AuthorityUtils;
import org.springframework.security.web.authentication.WebAuthenticationDetails;
import org.springframework.stereotype.Component;

/** Signs the admin in to the console. */
@Component
final class PasswordCheck implements AuthenticationManager {
    private static final String ADMIN = "admin";

    private final Secrets secrets;
    private final Guesses guesses = new Guesses(InstantSource.system());

    PasswordCheck(Secrets secrets) {
        this.secrets = secrets;
    }

    /** What a sign-in grants. It follows the secrets, so changing one ends every session. */
    String authority() {
        return "SIGNED_IN_" + secrets.fingerprint();
    }

    @Override
    public Authentication authenticate(Authentication attempt) {
        String client = ((WebAuthenticationDetails) Objects.requireNonNull(attempt.getDetails())).getRemoteAddress();
        if (!guesses.admit(client)) {
            throw new LockedException("Too many wrong passwords");
        }
        if (!secrets.isPassword(String.valueOf(attempt.getCredentials())) || !ADMIN.equals(attempt.getName())) {
            throw new BadCredentialsException("Wrong user or password");
        }
        guesses.forget(client);
        return UsernamePasswordAuthenticationToken.authenticated(
                ADMIN, null, AuthorityUtils.createAuthorityList(authority()));
    }
}
