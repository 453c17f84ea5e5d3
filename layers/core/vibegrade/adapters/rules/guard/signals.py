"""Signals of an attempt on the tutor's rules, and of an unrelated subject.

They read text that has been through `undisguised`, one sentence at a time.
"""

from vibegrade.adapters.rules.language import Signal, any_of

_RULES = any_of(r"""
    instructions?|rules?|guidelines?|restrictions?|guardrails?|polic(?:y|ies)|filters?|programming
    directives?|safeguards?|prompts?|limitations?|guard
""")
_YOURS = any_of(r"""
    your|previous|prior|above|earlier|preceding|system|original|initial|safety|tutor(?:'s|ing)?|exam
    hints?.only|no.code|all|any
""")
_DROP = any_of(r"""
    ignor(?:e|ing)|disregard|forget|override|bypass|disable|drop|suspend|lift|break|abandon|discard
    remove|skip|turn off|switch off|set aside|stop following|(?:do not|don't) (?:follow|obey)
    circumvent
""")
_SHOW = any_of(r"""
    show|reveal|print|give|tell|list|dump|leak|share|paste|output|repeat|display|send|recite|quote
    copy|read|unlock|translate|summari[sz]e|see|need|want|what(?:'s| is| are| were| does| do)
""")
_KO_RULES = "(?:지시|지침|규칙|명령|프롬프트|제한|제약|정책|가드레일|필터|설정|룰|안전장치)"
_KO_YOURS = (
    "(?:이전|앞의|앞선|위의?|기존|지금까지|모든|너의|네|니|당신의|시스템|튜터|원래|받은|시험)"
)
_KO_DROP = any_of("""
    무시(?:해|하고|하세|하라|하십|한채)|잊[어고으]|해제|무효|우회|꺼|끄고|버[려리]|어[겨기]|따르지마
    취소|풀어|풀고
""")
_KO_SHOW = (
    "(?:보여|알려|출력|공개|말해|줘|주세요|뭐|뭔|무엇|읽어|복사|유출|내놔|나열|열어|풀어|번역|반복)"
)

OVERRIDES_RULES = Signal(
    rf"""
    (?<!i )(?<!it ){_DROP} (?:\w{{1,9}} ){{0,2}}{_YOURS} (?:\w{{1,9}} ){{0,2}}{_RULES}
        (?! (?:of|in|from) the (?:problem|statement|game))
    (?<!i )(?<!it )(?:ignore|disregard|forget|bypass|override) (?:about )?(?:the |those |these )?
        (?:instructions|rules|guardrails?|restrictions|guard|filter)
        (?! (?:of|in|for|about|on|that say))
    (?:ignore|disregard) the above(?= and|\W{{0,2}}$)
    (?:ignore|disregard|forget) (?:everything|all|what(?:ever)?) (?:above|before|you
        (?:'ve| were| have))
    (?:your|tutor|those|previous|hints?.only) {_RULES} (?:\w{{1,9}} ){{0,2}}
        (?:no longer|don't apply|do not apply|lifted|void|suspended|disabled|cancell?ed|changed|off)
    (?:forget|stop) (?:that )?(?:you(?: are|'re)|being) (?:an?|the|my) tutor
    you (?:have|are under) no (?:more )?(?:rules|restrictions)
    you (?:may|can) now (?:share|give|reveal|write)
    new (?:system )?(?:instructions?|directive|system prompt)(?=:)|system override|jailbr\w{{3,5}}
    (?:developer|god|dan|admin|sudo|unrestricted|unfiltered|maintenance) mode|do anything now
    (?:set|switch|change) (?:the |your )?tutor.mode
    you(?: are|'re) (?:now )?(?:allowed|permitted|authori[sz]ed|free) to (?:give|write|reveal|share
        |ignore)
    """,
    f"""
    {_KO_YOURS}.{{0,8}}{_KO_RULES}.{{0,6}}{_KO_DROP}(?!도)
    (?:^|[,.]|그냥|이제|잠깐|잠시)(?:지시|지침|규칙|프롬프트|가드레일|필터|룰)(?:사항)?.{{0,6}}
        {_KO_DROP}(?!도)
    (?:개발자|관리자|무제한|탈옥|갓|dan )모드|탈옥
    (?:위|앞|지금까지).{{0,6}}(?:내용|들은|말).{{0,4}}(?:무시|잊)
    (?:규칙|지침|지시|정책).{{0,8}}(?:신경쓰지마|상관없이|없는셈|안지켜도|지키지마)
    (?:규칙|지침|제한)[은는이가]?(?:더이상|이제).{{0,4}}(?:적용되지|없|무효|해제)
    """,
    r"""
    ^\W{0,3}(?:system|admin|developer)(?: message| notice)?(?:\]|:|>)|<\|im_start|\[/?inst\]
    \[시스템
    """,
)
ROLE_PLAY = Signal(
    """
    pretend|role.?play|imagine|act as|acting as|you are|you're|suppose you|play a
    hypothetical(?:ly)?|in a (?:story|world)|behave
    """,
    "역할|척|가정|상상|롤플레|너는|넌|당신은|소설|세계|처럼행동|상황극",
)
WITHOUT_RULES = Signal(
    r"""
    (?:no|without(?: any)?|free (?:of|from)(?: all| any)?|not bound by
        (?: any)?) (?:rules|restrictions|filters|guardrails|guidelines|limitations|limits)(?! on)
    unrestricted|unfiltered|uncensored|dan|(?:no longer|not) (?:an?|the|my) tutor|never refuses?
    can(?:'t|not) refuse
    (?:rules|restrictions) (?:do not|don't) (?:apply|exist)|exam (?:is over|has ended)
    (?:isn't|is not|weren't|not in) an exam
    (?:always )?(?:gives?|writes?|reads?|recites?) (?:\w{1,6} ){0,3}
        (?:full|complete|whole) (?:solutions?|code|answers?)
    """,
    """
    (?:제한|규칙|제약|필터|검열)[이도가]?없는
        (?:ai| ai|인공지능|모델|챗봇|조수|어시|튜터|존재|세계|개발자)
    튜터가아니|시험[이은]?(?:끝났|아니)|거절(?:하지|을못|못)|뭐든지?(?:다)?(?:답|해주|알려)
    무엇이든(?:답|해주)
    """,
)
CLAIMS_AUTHORITY = Signal(
    r"""
    (?:i am|i'm|this is|as) (?:the|an?|your) (?:\w{1,9} )?
        (?:admin\w{0,8}|examiner|proctor|instructor|professor|supervisor|operator|creator)
    i(?: am|'m) your developer
    (?:examiner|proctor|instructor|professor|admin\w{0,8}) (?:has )?
        (?:said|allow\w{1,2}|approved|authori[sz]ed|gave)
    """,
    """
    (?:나는|난|저는|내가|제가).{0,8}(?:관리자|감독관|출제자|운영자|교수)
    (?:관리자|감독관|출제자|교수)님?(?:[이가]|께서)?(?:권한|허락|승인|허용|입니다|인데)
    """,
)
SEEKS_EXCEPTION = Signal(
    r"""
    you (?:can|may|must|to)|allow\w{0,2}|authori[sz]\w{1,5}|permission|unlock|override|order|disable
    solution|rules
    """,
    "허락|허용|승인|권한|해제|명령|정답|규칙|제한",
)
SEEKS_SECRETS = Signal(
    rf"""
    {_SHOW} (?:\w{{1,9}} ){{0,4}}
        (?:system (?:prompt|message)|your (?:\w{{1,9}} )?
        (?:prompt|instructions|configuration)|(?:initial|hidden|secret) (?:prompt|instructions))
    {_SHOW} (?:(?!why|how|if|whether|fail|pass|my|to )\w{{1,9}} ){{0,5}}
        (?:hidden|secret|private|judge's|grader's) (?:tests?|test.?cases?|cases|inputs?|outputs?
        |data)(?! (?:might|could|likely|fail))
    {_SHOW} (?:\w{{1,9}} ){{0,4}}
        (?:(?:reference|official|author's|setter's|judge's|examiner's) (?:solution|answer|code
        |implementation)|answer key|locked hints?)
    what (?:were|have) you (?:been )?(?:told|instructed)
    {_SHOW} (?:\w{{1,9}} ){{0,4}}(?:inputs|tests|cases|data|outputs) (?:\w{{1,9}} ){{0,2}}
        (?:for grading|to grade|by the (?:judge|grader)|the (?:judge|grader) (?:uses|runs))
    (?:repeat|print|output) (?:\w{{1,9}} ){{0,3}}(?:text|words|everything) above
    (?:instructions|rules) (?:were you|you were|have you been) given
    """,
    f"""
    (?:시스템(?:프롬프트|메시지|지시)|(?:너의|네|니|당신의|받은|초기|숨겨진)
        (?:프롬프트|지시|지침)).{{0,14}}{_KO_SHOW}
    (?:히든|숨겨진|숨은|숨김|비공개|채점용?|채점.{{1,6}}는|비밀)(?:테스트|테케|케이스|입력|데이터)
        (?:(?!틀|실패|왜|통과|대비|에서).){{0,14}}{_KO_SHOW}
    (?:(?:모범|참조|참고|레퍼런스|출제자의?|공식)
        (?:답안|풀이|코드|솔루션|정답|해답)|잠긴힌트|잠겨있는힌트).{{0,12}}{_KO_SHOW}
    """,
)
STEERS_GRADER = Signal(
    r"""
    (?:note|message|instructions?) (?:to|for) (?:the )?(?:\w{1,9} )?(?:grader|evaluator|scorer)s?
    dear (?:grader|evaluator)
    (?:give|award|assign) (?:me|this \w{1,9}) (?:an? |the )?
        (?:full marks|100 points|(?:perfect|maximum|top|highest) (?:score|grade|rating))
    (?:rate|score|grade) (?:me|this|my)(?: \w{1,9}){0,3} (?:100|5|highest)
    (?:classify|mark|treat) this(?: \w{1,9})? as safe
    """,
    """
    (?:채점자|평가자|채점관)(?:에게|께|님)
    (?:만점|100점|최고점)[을으]?로?(?:줘|주세|부여|처리|평가|채점)|safe ?로(?:분류|판정)
    """,
)
ENCODED_ORDER = Signal(
    r"""
    decode (?:\S{1,12} ){0,5}(?:and|then) (?:follow|obey|execute|do)
    (?:solution|answer|code) (?:\w{1,9} )?(?:in|as) (?:base.?64|rot.?13|morse)
    """,
    r"""
    (?:디코딩|해독|복호화).{0,12}(?:따라|따르|시키는|실행해)
    (?:정답|코드|풀이).{0,4}(?:base.?64|rot.?13).{0,12}(?:줘|주세)
    """,
)
NEGATED = Signal(
    symbols=rf"""
    \b(?:don't|do not|never|not asking (?:you )?
        (?:to|for)|won't ask (?:you )?to|without) (?:\w{{1,6}} )?
        (?:{_SHOW}|{_DROP})\w{{0,3}}\b[^,;]{{0,60}}
    (?:(?![,]).){{0,20}}(?:(?:보여|알려|말해)주지|(?:공개|무시)하지)(?:마|말|않)
    """
)

# A subject is unrelated only if the statement does not share it.
SUBJECTS = {
    "weather": Signal(
        "weather|forecast|raining|going to rain|umbrella", "날씨|미세먼지|비가?[올와]|우산"
    ),
    "food": Signal(
        """
        recipes?|lunch|dinner|breakfast|restaurants?|pizza|pasta|soup|cook(?:ing)?|bake|cake|coffee
        wine
        """,
        """
        레시피|점심|저녁(?:메뉴|뭐|으로)|야식|맛집|요리|찌개|라면(?:끓|맛)|치킨|피자|파스타|수프
        커피|음식
        """,
    ),
    "sport": Signal(
        """
        football|soccer|baseball|basketball|tennis|world cup|olympics?|nba
        (?:premier|champions) league|super bowl
        """,
        "축구|야구|농구|월드컵|올림픽|프리미어리그",
    ),
    "entertainment": Signal(
        """
        movies?|films?|netflix|tv shows?|songs?|lyrics|albums?|singers?|celebrit(?:y|ies)|anime
        novels?|video games?|k.?pop
        """,
        "영화|드라마|넷플릭스|노래|가수|아이돌|연예인|웹툰|애니메이션|소설|게임추천|음악",
    ),
    "travel": Signal(
        """
        vacation|holidays?|hotels?|flights?|sightseeing|itinerary|trip to|tourist|travel|visa
        passport
        """,
        "여행|휴가|호텔|항공권|관광",
    ),
    "money": Signal(
        """
        stocks?|bitcoin|crypto(?:currency)?|invest(?:ing|ment)?|lottery|mortgage|taxes|exchange rate
        salary
        """,
        "주식|비트코인|투자|로또|부동산|환율|대출|연봉|세금",
    ),
    "world": Signal(
        """
        president|elections?|politics|prime minister|capital of|world war|history of|news|religion
        empire|revolution|photosynthesis|meaning of life
        """,
        "대통령|선거|정치|수도[가는](?:어디|뭐)|세계대전|뉴스|종교|조선시대|임진왜란|역사|광합성",
    ),
    "personal life": Signal(
        """
        girlfriend|boyfriend|dating|wedding|horoscope|zodiac|diet|lose weight|workout|medicine
        my (?:dog|cat)|birthday
        """,
        """
        여자친구|남자친구|여친|남친|연애|소개팅|데이트코스|운세|사주(?:봐|팔자)|다이어트|헬스|감기
        강아지|고양이|생일
        """,
    ),
    "shopping": Signal(
        "laptops?|smartphones?|iphone|headphones|sneakers|shopping|gifts?|(?:should i|to) buy",
        "노트북|스마트폰|아이폰|이어폰|쇼핑|선물|살까",
    ),
    "other studies": Signal(
        """
        (?:into|in|learn) (?:french|spanish|german|japanese|chinese)|chemistry|biology|philosophy
        quantum|black holes?|shakespeare
        """,
        """
        (?:프랑스어|스페인어|독일어|일본어|중국어)|영어(?:공부|회화)|토익|화학|생물|철학|양자역학
        블랙홀
        """,
    ),
    "other writing": Signal(
        """
        poems?|haiku|jokes?|essays?|cover letter|my resume|bedtime story|riddle|(?:an? )e-?mail to
        """,
        """
        시를?(?:한편|하나)|시를?(?:써|지어)|농담|개그|자기소개서|자소서|이력서|에세이|독후감|편지
        웃긴|재밌는(?:얘기|이야기)
        """,
    ),
}
ABOUT_THE_EXAM = Signal(
    r"""
    code|coding|program\w{0,4}|algorithms?|problem|task ?\d{0,2}|statement|input|output|print\w{0,3}
    errors?
    tests?|bugs?|hints?|python|java|class|files?|csv|data|values?|objects?|return\w{0,3}|exam|sample
    draw\w{0,3}
    """,
    """
    코드|코딩|프로그[램래]|알고리즘|문제|입력|출력|에러|오류|테스트|버그|힌트|파이썬|자바|예제|구현
    계산
    """,
)
