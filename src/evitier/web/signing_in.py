"""Trading the token for a cookie, and giving the cookie back."""

import hashlib
import hmac
from urllib.parse import parse_qsl, urlencode, urlsplit

from fastapi import APIRouter, Form, Request
from starlette.responses import RedirectResponse, Response

from evitier.web.parameters import READER_COOKIE
from evitier.web.responses import error_response, page

router = APIRouter(include_in_schema=False)

SIGN_IN, _SIGN_OUT = "/sign-in", "/sign-out"
_COOKIE = "evitier_token"
_NEEDED = "This library needs a token. Ask whoever started evitier for it."
_WRONG = "That token is not right. Ask whoever started evitier for it."


def challenge(request: Request, token: str) -> Response | None:
    """The answer to a visitor who is not signed in, or whose address holds the token; None lets one pass."""
    if request.method == "POST" and request.scope["path"] in (SIGN_IN, _SIGN_OUT):
        return None
    in_address = request.query_params.get("token")
    if request.method == "GET" and _is_right(_digest(in_address or ""), token):
        return _admit(token, _wanted(request))
    if is_signed_in(request, token):
        return None
    return _ask(request, _NEEDED if in_address is None else _WRONG, _wanted(request))


def is_signed_in(request: Request, token: str) -> bool:
    scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
    shown = _digest(bearer) if scheme.lower() == "bearer" else request.cookies.get(_COOKIE, "")
    return _is_right(shown, token)


@router.post(SIGN_IN)
def sign_in(request: Request, token: str = Form(""), then: str = Form("/")) -> Response:
    expected = request.app.state.access.token
    if expected and not _is_right(_digest(token), expected):
        return _ask(request, _WRONG, then)
    return _admit(token, then)


@router.get(SIGN_IN)
def already_signed_in() -> Response:
    return RedirectResponse("/", 303)


@router.post(_SIGN_OUT)
def sign_out() -> Response:
    response = RedirectResponse("/", 303)
    response.delete_cookie(_COOKIE)
    response.delete_cookie(READER_COOKIE)
    return response


def _admit(token: str, then: str) -> Response:
    # A browser takes `//name` and `/\name` for another site. The redirect escapes what it would skip.
    is_own = then.startswith("/") and not then.startswith(("//", "/\\"))
    response = RedirectResponse(then if is_own else "/", 303)
    response.set_cookie(_COOKIE, _digest(token), httponly=True, samesite="lax")
    return response


def _ask(request: Request, message: str, then: str) -> Response:
    if request.scope["path"].startswith("/api/"):
        response = error_response(request, 401, message)
    else:
        response = page("sign_in.html", 401, message=message, is_wrong=message == _WRONG, then=then)
    response.headers["WWW-Authenticate"] = "Bearer"
    return response


def _wanted(request: Request) -> str:
    """The page that was asked for, or else the one whose form was sent, without any token."""
    path, query = request.scope["path"], request.scope["query_string"].decode(errors="replace")
    if request.method != "GET":
        try:
            _, _, path, query, _ = urlsplit(request.headers.get("referer", "/"))
        except ValueError:
            return "/"
    kept = urlencode([pair for pair in parse_qsl(query) if pair[0] != "token"])
    return f"{path}?{kept}" if kept else path


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def _is_right(shown: str, token: str) -> bool:
    return hmac.compare_digest(shown.encode(), _digest(token).encode())
