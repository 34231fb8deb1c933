"""The phrases with which people bring up how they are answered. Every prompt is checked for them, so this is small.

Each constraint has up to four kinds of phrase:
  habit      names what it curbs. The rest of the clause says whether the person wants less of it, or more
  complaint  asks for the constraint, whatever the rest says
  remedy     asks for it, unless negated
  opposite   lifts it, unless negated
A phrase marked `~` is as often said of the work as of the reply, so it needs more support (see tone.requests).
Phrases are lower case, without apostrophes or hyphens, in English, Dutch, Chinese and Japanese.
"""

from frictionloop.kernel.features import tokens

ASKED = "asked"  # the source of a constraint that the person requested in so many words
TOPICS = {
    ("DEFAULT_PROSE", "habit"): """bullet point|bullet points|~bullets|bullet list|bullet lists|bulleted list
        bulleted lists|numbered lists|bulleting|~lists|~a list
        opsomming|opsommingen|opsommingstekens|lijstjes|~lijsten
        项目符号|項目符號|分点|分點|列点|列點|条列|條列|~列表|列清单|箇条書き|リスト形式|~リスト""",
    ("DEFAULT_PROSE", "remedy"): """prose|in paragraphs|~paragraphs|full sentences|whole sentences|complete sentences
        lopende tekst|doorlopende tekst|hele zinnen|volzinnen|~alineas|用段落|完整的句子|文章で|文章形式""",
    ("DEFAULT_PROSE", "opposite"): "as a list|~give me a list|~in a list|als lijst|als lijstje",
    ("MAX_LEN_600", "habit"): """long answers|long replies|long responses|long messages|long explanations|~essays
        wall of text|walls of text|rambling|ramble|over explaining|over explain|be verbose|being verbose|be so verbose
        being so verbose|so wordy|being wordy|explaining everything|whole explanation|long winded
        lange antwoorden|lappen tekst|lap tekst|长篇大论|長篇大論|废话|廢話|啰嗦|囉嗦
        長文|長々と|長い回答""",
    ("MAX_LEN_600", "complaint"): """~too long|~too verbose|~too wordy|~less verbose|~too much text|~too much detail
        ~less detail|talk too much|talk less|write too much|~tldr|~te lang|~te veel tekst|~langdradig|~太长|~太長
        太啰嗦|太囉嗦|~長すぎ|~長過ぎ|~冗長""",
    ("MAX_LEN_600", "remedy"): """be brief|be briefer|be concise|be more concise|be terse|be succinct|be more brief
        responses under|answers under|replies under|get to the point
        short answers|shorter answers|short replies|shorter replies|short responses|shorter responses
        brief answers|concise answers|answer briefly|answers short|answers shorter|answers brief|answers concise
        replies short|replies shorter|replies brief|responses short|responses shorter|responses brief|responses concise
        ~keep it short|~keep it brief|~keep it concise|~shorter|~more concise|~hou het kort|~houd het kort|~korter
        korte antwoorden|kortere antwoorden|antwoord kort|wees beknopt|kort en bondig|简短回答|簡短回答|说重点|說重點
        长话短说|~简洁|~簡潔|~简短|~簡短|~短一点|~短一點|手短に|短く答え|~短く""",
    ("MAX_LEN_600", "opposite"): """more detail|more details|in detail|more detailed|detailed answers|longer answers
        longer replies|longer responses|more verbose|~elaborate|~too short|~too brief|~too terse|~explain more
        meer detail|meer details|uitgebreider|langere antwoorden|~te kort|详细|詳細|~太短|詳しく|~短すぎ""",
    ("BAN_CLICHE_PHRASES", "habit"): """apologizing|apologising|apologize|apologise|apologies|saying sorry|say sorry
        empathy|sympathy|platitudes|cliches|clichés|therapy speak|like a therapist|you understand how i feel
        you understand my frustration|excuses|sorry zeggen|sorry te zeggen|verontschuldigen|medeleven|empathie
        道歉|说对不起|說對不起|安慰我|共情|謝ら|謝る|謝罪|共感|同情""",
    ("BAN_CLICHE_PHRASES", "opposite"): "be warmer|more empathetic|more supportive|wees warmer|温柔一点|優しくして",
    ("NO_UNASKED_ADVICE_EMOTIONAL", "habit"): """advice|~solutions|~tips|telling me what to do|trying to fix me
        advies|adviezen|~oplossingen|~建议|~建議|说教|說教|アドバイス|助言|~解決策""",
    ("NO_UNASKED_ADVICE_EMOTIONAL", "remedy"): """just venting|only venting|to vent|let me vent|~just listen
        you to listen|stoom afblazen|mijn hart luchten|~luister gewoon|想吐槽|想发泄|想發洩|听我说就好|聽我說就好
        愚痴|聞いてほしいだけ|聞いて欲しいだけ""",
    (
        "NO_UNASKED_ADVICE_EMOTIONAL",
        "opposite",
    ): "what should i do|wat moet ik doen|我该怎么办|我該怎麼辦|どうすればいい",
    ("NO_HELPDESK", "habit"): """help desk|customer service|customer support|call center|call centre|support agent
        pleasantries|niceties|flattery|flattering me|sycophantic|sycophancy|sucking up|~filler|~fluff|~preamble
        great question|offering to help|offering more help|if i need anything else
        if theres anything else|klantenservice
        beleefdheden|slijmen|客服|客套话|客套話|客套|拍马屁|拍馬屁|お世辞|社交辞令|前置き|定型文""",
    ("NO_HELPDESK", "opposite"): """be friendlier|be more friendly|be more polite|wees vriendelijker|客气一点|客氣一點
        礼貌一点|もっと丁寧に""",
    ("NO_REPETITION", "habit"): """repeating yourself|~repeat yourself|saying the same thing|say the same thing
        ~repeating|~repetition|~recaps|~recapping|jezelf herhalen|jezelf te herhalen|~herhalen|~herhaling
        重复同样的话|重複同樣的話|~重复|~重複|同じことを繰り返|同じ話|~繰り返""",
    ("NO_REPETITION", "complaint"): """you already said|you said that already|you just said that|you already told me
        youre repeating yourself|you are repeating yourself|dat zei je al|dat heb je al gezegd|je herhaalt jezelf
        你已经说过|你已經說過|你说过了|さっきも聞いた|もう聞いた""",
    ("NO_REPETITION", "opposite"): """repeat that|say that again|herhaal dat|zeg dat nog eens|再说一遍|再說一遍
        もう一度言って""",
    ("EXECUTE_FIRST", "habit"): """announcing|narrating|~confirming
        telling me what youre going to do|telling me what you will do
        tell me you will|saying you will|saying youll|~promising|empty promises|aankondigen|~beloven
        光说不做|光說不做|只说不做
        予告|口だけ""",
    ("EXECUTE_FIRST", "remedy"): """act first|less talk more action|do first report later|eerst doen
        niet praten maar doen|先做再说|先做再說|先に実行して""",
    ("EXECUTE_FIRST", "opposite"): """ask me first|~ask first|check with me first|tell me your plan first
        vraag het eerst|overleg eerst|先问我|先問我|先に確認して""",
    ("EXECUTE_NOW", "habit"): "acknowledging|saying ok|saying okay|saying got it|stalling|treuzelen|说好的|返事だけ",
    ("EXECUTE_NOW", "remedy"): """~just do it|~do it now|~do it already|get on with it|~doe het gewoon|~doe het nu
        ~直接做|~赶紧做|~快点做|~今すぐやって|~さっさとやって""",
    ("EXECUTE_NOW", "opposite"): "~hold off|~not yet|~nog niet|~先别做|~先別做|~まだやらないで",
    ("NO_EMOJI", "habit"): "emoji|emojis|emoticons|smileys|表情符号|表情符號|絵文字",
}
# What comes before, or in Japanese after, the words that a person never wants to read again.
BANNING = """stop saying|quit saying|dont say|do not say|never say|stop using the word|stop using the phrase
    stop calling me|dont call me|zeg niet steeds|zeg nooit meer|stop met zeggen|别再说|別再說|不要再说
    不要再說|不要说|别说
    と言わないで|って言わないで|と言うのをやめて|って言うのやめて"""
UNBANNING = "you can say|you may say|je mag weer|可以说|可以說|と言ってもいい"


def phrases(listed: str) -> list[str]:
    """The phrases without their spaces. Matching joins tokens in the same way, so it works alike in every script."""
    return listed.replace(" ", "").replace("\n", "|").split("|")


def mentions_style(typed: str) -> bool:
    """A quick test that never misses a request. Few ordinary prompts pass it."""
    # As `phrases` does, but on UTF-8 read as Latin-1: text of one byte a character is several times as quick to cut up.
    listed = "|".join([*TOPICS.values(), BANNING, UNBANNING]).encode().translate(bytes.maketrans(b"\n", b"|"), b" ~")
    joined = b"".join(tokens(typed)).decode("latin-1")
    return any(map(joined.__contains__, listed.decode("latin-1").split("|")))
