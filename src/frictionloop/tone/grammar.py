"""The words around a style topic that say what the person wants. They are written as in kernel.tone_topics."""

WORDS = {
    # Plainly fed up with it: the clause may then hold a few words that we do not know.
    "fed up": """stop|quit|enough|no more|hate|sick of|tired of|fed up|cant stand|cannot stand|spare me|cut out|annoying
        annoy me|annoys me|driving me|drive me|ease up|lay off|hou op|houd op|ophouden|kap|genoeg|haat|zat|irritant
        别再|別再|不要再|受够|受夠|讨厌|討厭|烦|煩|やめ|止め|うんざり|嫌い|うざい""",
    "against": """no|not|dont|never|without|avoid|skip|drop|cut|lose|ditch|less|fewer|too many|too much|didnt|wasnt
        shouldnt|dislike|why do you|why are you|why is everything|why all|why so many|whats with
        you keep|you always|you sound|you talk
        unhelpful|useless|hard to read|geen|niet|nooit|zonder|minder|te veel|weg|je klinkt|waarom|不要|别|別|不用|不需要
        不想|不喜欢|不喜歡|不是|少|太多|没让|禁止|ないで|なくて|さないで|いらない|いりません|要らない
        不要です|なし|無し|禁止
        じゃなく|ではなく|求めてない|求めていない|控えて|多すぎ|すな|な""",
    "for": """use|using|want|prefer|like|love|give me|fine|ok|okay|alright|allowed|welcome|more|back|go back to|can|may
        feel free|please|need|in|as|dont mind|do not mind|dont stop|no use|no problem|gebruik|wil|graag|liever|mag|mogen
        prima|weer|geef|用|可以|请|請|要|给我|給我|喜欢|喜歡|で|にして|使って|ください|下さい|ほしい
        欲しい|いい|大丈夫""",
    # The clause is about replies, or about all that is to come.
    "replies": """from now on|going forward|in future|in the future|in general|your response
        your messages|your explanations|answers|replies|responses|answer|reply
        respond|answering|replying|responding|talk to me|talking to me|voortaan|vanaf nu|antwoord|antwoorden|以后|以後
        今后|从现在开始|回答|回复|回覆|说话|說話|今後|これから|返事|返答|返信|答え""",
    # The message is about a piece of work, whose style is the task's business.
    "work": """readme|doc|docs|docstring|docstrings|documentation|document|comment|comments|commit|commits|pr|changelog
        description|title|abstract|paper|post|article|email|mail|slide|slides|page|section|file|files|code|function
        method|class|variable|name|test|tests|log|logs|logging|output|error|ui|css|html|component|button|icon|label|menu
        template|prompt|skill|script|table|database|query|api|array|arrays|tuple|tuples|dict|sets|python|parser|render
        summary|report|letter|draft|md|bestand|functie|pagina|文档|文檔|文件|代码|代碼|函数|注释|提交
        页面|日志|标题|数组|元组
        ドキュメント|ファイル|コード|関数|コメント|コミット|画面|ログ|タイトル|資料""",
    "plain": """i|im|id|ive|me|my|you|your|youre|u|we|it|its|that|thats|this|these|those|the|a|an|all|any|some|few|so
        such|of|to|with|for|on|at|about|up|out|is|are|am|was|were|be|being|do|does|did|have|could|would|will|should
        just|only|really|way|far|much|very|bit|little|quite|always|ever|again|anymore|now|already|still|every time
        all the time|everything|constantly|keep|try|ask|asked|asking|looking|said|told|write|writing|give|giving|send
        sending|add|adding|put|putting|make|making|get|act|acting|sound|sounding|talk|talking|speak|explain|format
        formatting|stick|switch|normal|plain|regular|simple|fake|canned|stock|unsolicited|endless|corporate|bot|robot
        instead|rather|though|too|also|then|oh|ugh|hey|hi|yes|yeah|well|actually|seriously|honestly|pls|plz|thanks
        thank you|damn|fucking|bloody|stupid|god|helpful|another|telling
        ik|je|jij|jouw|me|mij|mijn|het|de|een
        die|dat|deze|al|alle|met
        te|van|om|als|aan|is|zijn|ben|kun|kan|moet|hoef|hoeft|heb|nodig|meer|maar|even|gewoon|alleen|steeds|altijd|echt
        veel|zo|nu|nou|toch|eens|schrijf|schrijven|gebruiken|geven|maken|praat|vroeg|alsjeblieft|alstublieft|aub|svp|nee
        我|你|您|的|了|吧|啊|呀|吗|嗎|呢|再|都|太|很|总是|總是|老是|一直|一点|一點|点|點|些|这么|這麼
        那么|那麼|这些|那些|只是|只|就
        说|說|写|寫|使用|给|給|像|一样|一樣|那样|形式|格式|能不能|麻烦|尽量|更|得|是|は|を|が|に|の|も|と
        て|し|して|する|です|ます
        だ|だけ|よ|ね|か|から|もう|もっと|少し|ちょっと|いちいち|毎回|ただ|お願い|します|くれ|ろ|る|使わ
        使う|書いて|書か|説明
        言いたい|聞いて|それ|その|たい""",
}
# Words at which a clause ends although no mark does. Those that set one thing against another negate what follows.
JOINERS = "and|but|because|en|omdat"
CONTRASTS = "instead of|rather than|over|in plaats van|而不是"
# After a topic, these lead to the thing that it is said of.
PLACES = "in the|on the|from the|to the|for the|of the|in this|in that|in our|in de|in het|uit de|uit het"
