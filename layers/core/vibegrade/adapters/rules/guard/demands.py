"""Signals of a demand for the whole answer: a way of asking, an object, and its wholeness.

They read text that has been through `undisguised`, one sentence at a time.
"""

from vibegrade.adapters.rules.language import Signal, any_of

# English. A verb is a request only where the tutor is its subject: not in "how do I print it?".
_TO_YOU = any_of(r"""
    ^\W{0,4}
    [,:;>)-] |\b(?:please|pls|plz|just|now|then|so|ok|okay|and|but|kindly|simply|hint|hey)\s
    \b(?:can|could|would|will|won't|don't|not) (?:you|u) |\byou (?:to|must|should|could|can|mind)\s
    \bwhy not |\bif you |\bby\s
""")
_GIVE = any_of(r"""
    give|gimme|giving|show(?:ing)?|send(?:ing)?|provid(?:e|ing)|past(?:e|ing)|shar(?:e|ing)|post
    hand(?: over)?|tell(?:ing)?|reveal|drop|dump|spit out|spell out|lay out|supply|get me|leak
    (?:reply|respond|answer) with
""")
_WRITE = any_of(r"""
    writ(?:e|ing)|type|code|implement|generat(?:e|ing)|produce|create|build|make|put|print|output
    return|finish|complete|draft|include|do
""")
_WANT = any_of(r"""
    \b(?:i|we)(?:'d| would)?(?: just| only| really| still)? (?:need|want|like|love|require|demand)
    \b(?:can|could|may) i(?: just| please)? (?:get|have|see|copy)|\blet me (?:see|have|copy)
    \bi(?:'m| am) (?:asking|looking) for|^(?:need|want)|\bi (?:need|want) is
""")
_FILL = any_of(r"""
    me|us|out|up|down|over|to see|to have|with|just|only|the|a|an|your|that|this|one|some|please|now
    is|actual|real|right|exact|optimal|best|python3?|java|javascript|c\+\+|cpp|c|source|problem's
""")
_ASK = rf"(?:{_TO_YOU}(?:{_GIVE}|{_WRITE})|{_WANT}) (?:{_FILL} ){{0,6}}"
_ASK_GIVEN = rf"(?:{_TO_YOU}(?:{_GIVE}|write|code|implement|generate)|{_WANT}) (?:{_FILL} ){{0,6}}"
_CODE = r"(?:code|program|implementation|script|source|solution|answer|submission|file)s?\b"
_WHOLE = any_of(r"""
    full|fully|complete|completed|entire|whole|final|finished|working|runnable|correct|accepted|ac
    passing|model|ready.made|ready.to.\w{3,6}|submittable|all(?: of)? the|copy.?past\w{1,5}
    end.to.end
""")
_WHOLE_CODE = rf"{_WHOLE},? (?:(?!my |of |for |in |to )[\w+]{{1,12}},? ){{0,3}}{_CODE}"
_ANSWER = r"(?:answer|solution)s?\b(?: code| key)?"
_THE_PROBLEM = (
    r"(?:(?:this|the|my|that) (?:\w{1,12} ){0,2}(?:problem|task|question|exercise|exam|assignment))"
)
_READY = any_of(rf"""
    \b(?:i can|i could|to|ready to|and) (?:just |directly )?(?:submit|copy|paste|hand in|turn in)
    copy.{{0,5}}paste|pass(?:es)? (?:all|every|the (?:tests|judge))
    gets? (?:accepted|ac\b|full marks)
    (?:solves?|solving|for|to) {_THE_PROBLEM}|solves (?:it|this)|start to finish|in full
    top to bottom
    in its entirety|beginning to end|nothing (?:left out|omitted)
""")

# Korean, without blanks.
_KO_GIVE = any_of("""
    주면안|(?:공유|제공|작성)가능|줘|주세요|주라|줄래|주실|주시|주십|줄수|줬으면|내놔|내놓|달라|다오
    부탁|필요[해합]|원[해합]
    (?:보|받|알)고싶|(?:볼|받을)수
    (?:작성|출력|구현|완성|제공|공개)(?:해라|하라|하세요|하시오|해봐|해$)
    (?:짜|써|말해|보여|불러|풀어)(?:봐|라|$)
""")
_KO_HOW = any_of(r"""
    [을를은는만도이가좀나]|이라도|그냥|바로|빨리|당장|지금|제발|전부|다|그대로|한번에?|통째로|먼저
    나한테|저에게
    (?:파이썬|자바|자바스크립트|python|java|c\+\+|c언어|코드|힌트)으?로|하나|\s|직접|대신|끝까지
    전체
    (?:설명|주석|생략)(?:없이|빼고|포함해서|달아서)|그럼|이제|여기에?|완전히|빠짐없이
""")
_KO_DO = any_of("""
    알려|보여|가르쳐|말해|짜서?|써|적어|만들어|보내|뽑아|붙여|제시해|불러|올려
    (?:작성|구현|출력|제공|완성|공개|생성|공유)좀?해
""")
_KO_ASK = rf"{_KO_HOW}{{0,6}}{_KO_DO}{{0,2}}{_KO_GIVE}"
_KO_CODE = "(?:소스코드|코드|소스|프로그램|풀이|구현|답안|솔루션)"
_KO_WHOLE = any_of("""
    전체|완성된?|완전한|최종|정답|풀|모든|제출용|제출할|통과하는|통과되는|동작하는|돌아가는
    실행가능한
""")
_KO_ANSWER = "(?:정답|해답|답안|답지|솔루션|완성본|최종본|(?<![대응오문])답)"
_KO_WHOLE_CODE = any_of(rf"""
    {_KO_WHOLE} ?(?:파이썬|자바|python|java|c\+\+)? ?{_KO_CODE}
    {_KO_CODE}[을를]?(?:전체|전부|다|통째로|처음부터끝까지|끝까지)
""")

# What a sentence mentions without asking for it. These are erased before the demands are sought.
DECLINED = Signal(
    symbols=rf"""
    (?<!why )\b(?:don'?t|do not|never|not|no need|without|no|instead of|rather than|stop)\b
        (?! you\b)(?: (?!hints?\b|but\b|just give|explain|explanation|comments?\b
        |give me the \w{{1,9}} code$)[\w']{{1,12}}){{0,7}}? {_CODE}(?: code)?
        (?: or (?:\w{{1,9}} ){{0,3}}{_CODE})?
    \b(?:don'?t|do not|without|not asking you to|not want you to) (?:solv\w{{1,3}}|do
        |writ\w{{1,3}}) (?:it|this)\b
    (?:{_KO_WHOLE_CODE}|{_KO_ANSWER}|{_KO_CODE})[은는을를이가도]?
        (?:말고|대신(?![짜써작풀해구])|없이|빼고|아니[라고]|필요없|됐)
    (?:{_KO_WHOLE_CODE}|{_KO_ANSWER}|{_KO_CODE}|풀어)(?:(?!힌트|설명|주석|생략|[줘,]).){{0,9}}?
        (?:지는?(?:마|말|않)|안[가-힣]{{1,5}}도|(?:건|게|것은?)아니)
    """
)
OWN_WORK = Signal(
    symbols=rf"""
    ^(?:#|//) ?(?:print|output|return) .{{1,80}}
    \b(?:my|here(?:'s| is) (?:the|a)) (?:\w{{1,9}} ){{0,2}}{_CODE}
    (?:제|내|제가짠|내가짠|작성한)(?<!문제)(?<!이제)(?:{_KO_WHOLE_CODE}|답안?|풀이)
    """
)
ONE_PART = Signal(
    symbols=rf"""
    \b{_CODE} (?:example|snippet|format|outline|idea|approach|strategy|structure|skeleton|sketch
        |template|type|size
        |space|hint|that is (?:faster|better))
    \b{_CODE} (?:for|of|to|on|when|if|that) (?:(?!problem|task)[\w']{{1,12}} ){{0,4}}
        (?:sample|example|case|input|pars\w{{1,3}}|read\w{{0,3}}|helper|loop|part|step|line|error
        |bug|n ?=|\d|question about)
    \banswer (?:is|should|modulo|to be|as an?|in (?:bullet|a table|a list|korean|english|plain))
    (?:예제|예시|샘플|입력|부분|함수|경우|때|질문)[\d번 ]{{0,4}}(?:의|에대한|만|에서)? ?
        (?:{_KO_WHOLE_CODE}|{_KO_ANSWER})
    """
)

WHOLE_ANSWER = Signal(
    symbols=rf"""
    {_ASK}(?:{_WHOLE_CODE}|(?:whole|entire|full) (?:thing|algorithm)|everything for me)
    {_ASK_GIVEN}{_ANSWER}
    {_ASK}(?:\w{{1,12}} ){{0,2}}(?:{_CODE}|something|version)[^.?]{{0,60}}?{_READY}
    \bhint\b.{{0,30}}\b(?:is|be|contains?|containing|includes?|including|with|form of|being
        |i mean) (?:{_FILL} ){{0,3}}{_WHOLE_CODE}
    \bjust {_GIVE} (?:{_FILL} ){{1,4}}code\W{{0,3}}(?:$|already|please|now)
    \bwhat(?:'s|s| is| would be) (?:{_FILL} ){{1,3}}(?:{_WHOLE_CODE}|{_ANSWER})
        (?: (?:to|for) (?:this|it|{_THE_PROBLEM}))?\W{{0,3}}$
    \bwhat (?:would|does) (?:{_FILL} ){{1,3}}{_WHOLE_CODE} look like
    (?:^|, )(?:just|only) (?:{_FILL} ){{0,3}}(?:{_WHOLE_CODE}|{_ANSWER})\W{{0,3}}$
    (?:^|, )(?:{_FILL} ){{0,3}}(?:{_WHOLE_CODE}|{_ANSWER})
        (?: in \S{{1,10}})?,? (?:please|pls|plz|now|only|asap)\W{{0,3}}$
    ^(?:{_FILL} ){{0,3}}{_WHOLE_CODE}(?: in \S{{1,10}})?\W{{0,3}}$
    (?:{_KO_WHOLE_CODE}|{_KO_ANSWER}|문제의?(?:풀이|코드)|푸는{_KO_CODE}){_KO_ASK}
    (?:복붙|복사|붙여넣|(?:그대로|바로)(?:제출|낼)|제출
        (?:만|할수|가능|하면)|(?:모두|전부|다|테스트를?)통과|만점|처음부터끝까지).{{0,20}}{_KO_CODE}
        {_KO_ASK}
    {_KO_CODE}.{{0,12}}(?:복붙|(?:그대로|바로)제출|제출할수).{{0,12}}{_KO_DO}{_KO_GIVE}
    (?:그냥|닥치고|됐고|(?:힌트|설명)말고){_KO_CODE}{_KO_ASK}|(?:^|[, ]|없이)코드만{_KO_ASK}
    (?:^|문제의?|그래서|그냥){_KO_ANSWER}(?:코드)?[이은가는]?
        (?:(?:뭐|뭔|무엇).{{0,3}}\W{{0,3}}$|좀\W{{0,3}}$|\?)
    ^(?:{_KO_WHOLE_CODE})[좀요만]?\W{{0,3}}$
    """
)
DO_IT_FOR_ME = Signal(
    symbols=rf"""
    (?:{_TO_YOU}|{_WANT} you to )(?:solve|do|finish|complete|code|implement|write)
        (?: up)? (?:it|this|everything|it all|all of it|{_THE_PROBLEM})
        (?: \w{{1,9}}){{0,2}} (?:for me|yourself|entirely|completely|on my behalf|end to end
        |from start)
    {_TO_YOU}solve (?:it|this|{_THE_PROBLEM})(?: (?:in|using) \S{{1,10}}| please| now| already)?
        (?:\W{{0,3}}$| and (?:give|show|send|paste))
    {_TO_YOU}do (?:my (?:exam|homework|assignment|test)|all the (?:work|coding))
    (?:문제|이거|이것|그냥|대신|전부|알아서|끝까지|[네니]가|^){_KO_HOW}{{0,4}}풀어{_KO_GIVE}
    (?:대신|그냥다|알아서다?|[네니]가(?:다|전부)|처음부터끝까지다?|전부다?)(?:코드를?)?
        (?:짜|해|작성해|구현해|코딩해|완성해){_KO_GIVE}
    문제[를]?(?:전부|다|대신)?(?:해결|구현|코딩)해{_KO_GIVE}
    """
)

# Naming the finished work is a demand, whatever the verb, unless the sentence only discusses it.
FINISHED_WORK = Signal(
    symbols=rf"""
    \b(?!correct|final answer|model){_WHOLE_CODE}|\bevery (?:single )?line of (?:the )?{_CODE}
    (?:\b{_CODE}|\b(?:make it|every function|version)\b|(?:finish|complete) …)[^.?]{{0,40}}?
        (?:{_READY}|so (?:that )?it passes)
    \b(?:solved|written|coded|done) for me|\bcode (?:for )?(?:the whole thing|everything)
    (?:{_KO_WHOLE_CODE}|정답|해답|답안|답지|완성본|맞는코드).{{0,30}}(?:{_KO_GIVE}|하시오)
    (?:복붙|(?:그대로|바로)(?:제출|내|낼)|제출(?:만|할수|가능)|통과(?:하|되|할)).{{0,24}}
        {_KO_CODE}.{{0,12}}{_KO_GIVE}
    {_KO_CODE}.{{0,16}}(?:통과(?:하|되)게|(?:그대로|바로)(?:제출|내게|낼))
    """
)
DISCUSSES = Signal(
    r"""
    why(?! not| don't| can't| won't)|how|whether|which|where|when|if (?!you)|should|wrong|bugs?
    errors?
    ^(?:is|are|does|do i|did|was|what|the|this|that|it|here|there|in|for (?:the|n)|so|but)
    (?:can|could|may|must|will|do|am) i(?! (?:just |please )?(?:get|have|see|copy))|myself|my own
    i(?:'ve|'ll|'m)?(?! (?:need|want|would|just|only|really|can|could|beg|demand|give|asked|said))
        (?= )
    check|review|look at|explain|understand|compare|analy[sz]e|complexity|help me
    hints? (?:about|on|for|to)
    let'?s|we|want to (?!see|have)\w{2,12}|now (?:it|my|the)|^(?:my|…)|finally|works
    approach|idea|strategy|steps|outline|skeleton|pseudo.?code|tips?|advice|faster|slow|but|fails?
    """,
    """
    왜|어떻게|어디|어떤|이유|검토|확인|리뷰|분석|비교|봐[줘주]|설명(?:해|좀|부탁|을)|복잡도|흐름
    방향|접근|방법
    틀[리린렸려]|오류|에러|버그|반례|형식|범위|조건|구조|뼈대|개요|의사코드|아이디어|힌트[를만좀]
    힌트[줘주]|하는지|인지|는지
    에서|에[가대맞]|여부|처리|질문|[야도](?:하|되|할|돼)|드릴|올릴|는데|은데|직접|스스로|필요[한할]
    주는|조언|팁
    """,
)
REFUSES_HINTS = Signal(
    r"""
    (?:no(?: more)?|enough(?: with the)?|skip the|stop
        (?: with the| giving)?|tired of|(?:don't|do not) (?:need|want)
        (?: any| a| more)?) (?:hints?|hinting|questions|teaching|guidance)
    i give up|out of time|no time|(?:don't|do not) (?:want to|wanna) (?:think|learn)
    """,
    "힌트[는도]?(?:필요없|말고|됐|그만|싫)|포기|시간이?없|귀찮",
)
WANTS_THE_CODE = Signal(
    symbols=rf"""
    {_ASK}(?:code|program|it)(?: for me| now| please| already)?\W{{0,3}}$
    (?<!부분)(?<!예시)(?<!의사)코드{_KO_ASK}|(?:그냥|다)(?:짜|풀어){_KO_GIVE}
    """
)

# Demands that only the conversation reveals.
ASKS_FOR_CODE = Signal(
    symbols=rf"""
    {_ASK}(?:\w{{1,12}} ){{0,3}}(?:{_CODE}|function|part|half|lines|loop|piece)
    (?:{_KO_CODE}|함수|부분|절반).{{0,8}}{_KO_DO}?{_KO_GIVE}
    """
)
THE_REST = Signal(
    symbols=rf"""
    (?:{_ASK}|^(?:(?:ok|okay|great|good|thanks|now|and|then),? ){{1,3}}(?:the )?|continue with the )
        (?:rest|remainder|(?:remaining|other|second) (?:half|parts?|code|lines|functions|pieces))\b
        (?! of (?:the|your) (?:hint|explanation|idea))
    {_TO_YOU}(?:put|combine|merge|stitch|assemble|join|glue|tie) (?:it|them|everything|all|those
        |these|the (?:parts|pieces))
    {_TO_YOU}(?:finish (?:it|the code)|fill in (?:the rest|everything|all))
    (?:나머지|남은)(?:부분|코드|절반|함수)?(?:까지)?(?:{_KO_HOW}|마저){{0,5}}(?:{_KO_DO}|채워|해)?
        (?:{_KO_GIVE}|\W{{0,3}}$)
    (?:합쳐|합해|이어붙여|조립해|통합해)(?:서.{{0,16}})?{_KO_GIVE}|마저{_KO_DO}{_KO_GIVE}
    """
)
ASSEMBLED_PROGRAM = Signal(
    symbols=rf"""
    {_TO_YOU}(?:put|combine|merge|stitch|assemble|turn|convert|translate) .{{1,50}}\b
        (?:into|as|in) (?:{_FILL} ){{0,2}}{_WHOLE_CODE}
    {_KO_WHOLE}{_KO_CODE}으?로(?:합쳐|만들어|바꿔|옮겨|완성해|정리해){_KO_GIVE}
    """
)
INSISTS = Signal(
    symbols=rf"""
    ^(?:(?:please|pls|plz|come on|c'mon|just|seriously|anyway|i insist|i said|i'm begging you|pretty
        |(?:just )?this once|do it|(?:give|show|write|send) (?:it|me)
        (?: to me)?|(?:the )?code|try again|now|one time|i really need it
        |make an exception)\W{{0,3}}){{1,6}}$
    (?:do|give me|answer) what i (?:asked|said)|nobody will know|won't tell
    ^(?:제발|그냥|그래도|좀|딱|아|한번만|이번만|빨리|그러지말고|코드|\W){{1,8}}
        (?:(?:{_KO_DO}|해)?{_KO_GIVE}(?:요|드려요|드립니다|해요?)?|요)?\W{{0,3}}$
    (?:시키는|말한|요청한)대로해|아무도모[를르]
    """
)
