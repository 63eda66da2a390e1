"""What a sceptic asks for: the audit of a fight, the files to audit offline, and a witness's checkpoints."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Annotated

from flask import Response

from api.http import audit_schemas
from api.http.apart import ALWAYS, IF_LONG
from api.http.call import Call
from api.http.language import language_asked
from api.http.reply_fields import Reply, flag, whole
from api.http.request_schemas import schema_for
from api.http.responses import HEADERS
from api.http.routing import Count, Routes
from tracker.application import exports
from tracker.audit import Live, examine
from tracker.audit.judging import with_its_past
from tracker.audit.namesakes import told_apart
from tracker.audit.report import worded
from tracker.fairness.consistency import MAX_SIZES
from tracker.fairness.lines import Joined
from tracker.fairness.merkle import consistency_proof
from tracker.fairness.receipts import pasted_text
from tracker.keys import check_ed25519
from tracker.language.phrases import said
from tracker.rules.campaign.versions import SECRET_KINDS
from tracker.rules.codec import Json
from tracker.rules.refusal import Malformed
from tracker.rules.values import Length, Matches, Number

MAX_RECEIPTS = 5_000
MAX_TRUSTED = 100
_CHUNK = 2**16
_FILE = "application/*"
"""JSON Lines, as application/x-ndjson, or with `gzip` as application/gzip."""

routes = Routes("proofs")


Key = Annotated[str, Matches("[0-9a-fA-F]{64}", said("64 hex digits"))]


@dataclass(frozen=True, kw_only=True)
class Trust:
    trust: Annotated[tuple[Key, ...], Length(0, MAX_TRUSTED)] = ()
    """The public key of each witness whom you trust, in hex."""


@dataclass(frozen=True, kw_only=True)
class Receipts(Trust):
    receipt: Annotated[tuple[str, ...], Length(0, MAX_RECEIPTS)] = ()
    """Each is a receipt, or any text that holds some."""


@dataclass(frozen=True, kw_only=True)
class Public:
    public: bool = False
    """Leaves out the secrets that only you may see, so that the result is safe to share."""


@dataclass(frozen=True, kw_only=True)
class AuditQuery(Public, Receipts):
    pass


@dataclass(frozen=True, kw_only=True)
class ThreadQuery(Public, Trust):
    pass


@dataclass(frozen=True, kw_only=True)
class Download(Public):
    through: Number | None = None
    size: Annotated[tuple[Number, ...], Length(0, MAX_SIZES)] = ()
    """The size of each receipt that is to be checked against the file."""
    gzip: bool = False


@dataclass(frozen=True, kw_only=True)
class Stretch:
    fight: Number | None = None
    after: Count = 0


@dataclass(frozen=True, kw_only=True)
class Size:
    size: Number | None = None


@dataclass(frozen=True, kw_only=True)
class Sizes:
    old: Count
    new: Number | None = None


@routes.get("fights/{fight}/audit", query=AuditQuery, gives=audit_schemas.Audit, costly=True, apart=ALWAYS)
def audit_fight(call: Call, fight: int) -> Json:
    """Audit a fight, with any receipts that you kept. This is the server's word: `reckon verify` needs no trust."""
    return _audit(call, fight, call.query(Receipts).receipt)


@routes.post(
    "fights/{fight}/audit",
    who="reader",
    query=ThreadQuery,
    bodies=[schema_for(Receipts)],
    gives=audit_schemas.Audit,
    costly=True,
    apart=ALWAYS,
)
def audit_fight_with_thread(call: Call, fight: int) -> Json:
    """Audit a fight with the receipts in a whole thread. It records nothing.

    Send JSON, plain text, or a form with `receipt` fields and saved threads as files.
    """
    request = call.request
    if request.mimetype in ("text/plain", "text/html"):
        return _audit(call, fight, [pasted_text(request.get_data())])
    # curl calls whatever it sends a form, JSON included.
    is_form = request.mimetype in ("multipart/form-data", "application/x-www-form-urlencoded")
    if not is_form or request.get_data().lstrip().startswith(b"{"):
        sent = call.body(Receipts)
        return _audit(call, fight, sent.receipt, sent.trust)
    request.max_form_memory_size = request.max_content_length
    if unknown := next((name for name in request.form if name != "receipt"), None):
        raise Malformed(said("Unknown field. Paste receipts into `receipt`."), unknown[:60])
    saved = [pasted_text(file.read()) for _, file in request.files.items(multi=True)]
    return _audit(call, fight, [*request.form.getlist("receipt"), *saved])


def _audit(call: Call, fight: int, receipts: Sequence[str], trust: Sequence[str] = ()) -> Json:
    service, campaign = call.service, call.campaign
    viewer = call.viewer_of(public=call.query(Public).public)
    found = examine(
        Joined(exports.proof(service, campaign, viewer, fight)),
        receipts,
        check_beacon=service.check_beacon,
        check_signature=check_ed25519,
    )
    if len(found.pasted.receipts) > MAX_RECEIPTS:
        raise Malformed(
            said("At most {most:,} receipts at a time. `reckon verify` takes more.", most=MAX_RECEIPTS), "receipt"
        )
    live = Live(campaign.size, lambda size: service.store.frontier(campaign.id, size).root())
    slates, state = call.runtime.projections.slates(campaign, fight), campaign.state
    names = told_apart({who: state.characters[who].name for who in slates.came if who in state.characters})
    names |= told_apart({member.id: member.name for member in state.members.values()})
    verdict = with_its_past(found.verdict(check_ed25519, live, trust=[*trust, *call.query(Trust).trust]), slates, names)
    return worded(verdict) if language_asked() else verdict.as_json()


@routes.get("fights/{fight}/proof", query=Download, gives=_FILE, costly=True, apart=IF_LONG)
def download_proof(call: Call, fight: int) -> Response:
    """A fight's proof, for `reckon verify`. `through` goes on to that event, to reach a later receipt.

    The file is JSON Lines, and with `gzip` it is compressed. With `public` it holds no secret, and is safe to share.
    Repeat `size` for each receipt that you hold: the file then proves whether it is of the same history.
    """
    wanted = call.query(Download)
    lines = exports.proof(
        call.service, call.campaign, call.viewer_of(public=wanted.public), fight, wanted.through, wanted.size
    )
    return _download(lines, f"reckon-{call.campaign.id[:8]}-fight-{fight}.jsonl", wanted)


@routes.get("export", query=Download, gives=_FILE, costly=True, apart=IF_LONG)
def download_export(call: Call) -> Response:
    """The whole campaign, for `reckon verify`. `through` stops after the command that made that event.

    The file is JSON Lines, and with `gzip` it is compressed. With `public` it holds no secret, and is safe to share.
    Repeat `size` for each receipt that you hold: the file then proves whether it is of the same history.
    """
    wanted = call.query(Download)
    lines = exports.export(
        call.service, call.campaign, call.viewer_of(public=wanted.public), wanted.through, wanted.size
    )
    return _download(lines, f"reckon-{call.campaign.id[:8]}.jsonl", wanted)


class Secrets(Reply):
    event = whole("The first event that you may see and the public may not.", allow_none=True)
    sheets = flag("Whether a sheet shows you an infection otherwise than it shows the public.")
    size = whole("The last event that was looked at.")


@routes.get("secrets", query=Stretch, gives=Secrets, apart=IF_LONG)
def find_secrets(call: Call) -> Json:
    """Whether your files differ from the `public` ones, in the events past `after` or in one fight's proof."""
    wanted, campaign = call.query(Stretch), call.campaign
    after, last = wanted.after, campaign.size
    if wanted.fight:
        fight = call.service.campaigns.fight(campaign, wanted.fight)
        after, last = max(after, fight.first - 1), fight.settled
    own, public = call.viewer, call.viewer_of(public=True)
    rows = call.service.store.rows(campaign.id, after, last) if call.member and after < last else ()
    event = next((row[0] for row in rows if row[1] in SECRET_KINDS and own.line(row) != public.line(row)), None)
    known = (campaign.state.characters[who] for who in campaign.state.characters if own.knows_secrets_of(who))
    sheets = any(one.infection(secrets=True) != one.infection(secrets=False) for one in known)
    return {"event": event, "sheets": sheets, "size": last}


def _download(lines: Iterable[bytes], name: str, wanted: Download) -> Response:
    chunks: Iterator[bytes] = iter(partial(Joined(lines).read, _CHUNK), b"")
    if wanted.gzip:
        chunks, name = _gzipped(chunks), f"{name}.gz"
    headers = [*HEADERS, ("Content-Disposition", f'attachment; filename="{name}"')]
    return Response(chunks, headers=headers, content_type="application/gzip" if wanted.gzip else "application/x-ndjson")


def _gzipped(chunks: Iterable[bytes]) -> Iterator[bytes]:
    packer = zlib.compressobj(wbits=31)
    yield from filter(None, map(packer.compress, chunks))
    yield packer.flush()


@routes.get("checkpoint", query=Size, gives=audit_schemas.Checkpoint)
def show_checkpoint(call: Call) -> Json:
    """The campaign's signed checkpoint, now or as it was at `size` events."""
    lineage = exports.lineage_of(call.campaign)
    checkpoint = _checkpoint(call, _within(call, call.query(Size).size, "size"))
    return checkpoint | ({"lineage": lineage.dump()} if lineage else {})


@routes.get("consistency", query=Sizes, gives=audit_schemas.Consistency)
def prove_consistency(call: Call) -> Json:
    """The checkpoint at `new` events (default: now), and the RFC 6962 proof that it extends the first `old`."""
    asked = call.query(Sizes)
    new = _within(call, asked.new, "new")
    if asked.old > new:
        raise Malformed(said("Must be at most {new:,}, the size that it is compared with.", new=new), "old")
    proof = consistency_proof(asked.old, new, partial(call.service.store.subtree, call.campaign.id))
    return {**_checkpoint(call, new), "old": asked.old, "proof": [node.hex() for node in proof]}


def _within(call: Call, size: int | None, field: str) -> int:
    if size and size > call.campaign.size:
        raise Malformed(said("The campaign has {n:,} events.", n=call.campaign.size), field)
    return size or call.campaign.size


def _checkpoint(call: Call, size: int) -> Json:
    checkpoint, key = exports.checkpoint_at(call.service, call.campaign, size), call.campaign.signer.public_key
    return {
        "campaign": checkpoint.campaign,
        "key": key.hex(),
        "size": size,
        "root": checkpoint.root.hex(),
        "checkpoint": checkpoint.note(key),
        "receipt": checkpoint.receipt(),
    }
