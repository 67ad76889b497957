"""The English of words that are common in terms, to tell where a glossed term starts. It translates nothing."""

from functools import cache

from mustalah.text.hashing import hash_words
from mustalah.text.letters import fold

# Arabic words, then beginnings or parts of English ones.
_PAIRS = """
نظام منظومة system regime; تقنية تكنولوجيا technolog techniq; خدمة service; شبكة network grid net web; جهاز device
system apparatus machine; برنامج برمجية program software ware; تطبيق application app; منصة platform; وحدة unit module;
واجهة interface; ذاكرة memory; قاعدة base rule; بيانات بيان data statement; معلومات معلومة information; بروتوكول
protocol; لغة language; خادم server; محرك engine motor drive; معالج معالجة process treatment; حوسبة حاسوب محوسب
comput; تخزين storage; اتصال communication connect; تحكم control; أمن أمان security safety; حماية protect; وصول
access; بحث search research; تعلم learning; ذكاء intelligence; ذكي smart; رقمي digital; إلكتروني electronic; افتراضي
virtual; آلي آلة automat machine; لاسلكي wireless; نطاق band domain range; شاشة screen display; عرض display offer
width supply; بطاقة card; قرص disk disc; ملف file; صيغة format formula; مفتاح key switch; رمز شفرة code token; تشفير
encrypt crypt; توقيع signature; هوية identi; مستخدم user; تشغيل operat; دائرة circuit department; إشارة signal; تردد
frequency; موجة wave; طاقة energy power; قدرة capacity power ability; كهربائي كهربية electr; حرارة حراري heat therm
temperature; ضوء ضوئي light photo optic; مغناطيسي magnet; تيار current; جهد voltage potential; محطة station plant;
مضخة pump; صمام valve diode; خلية cell cyt; مستشعر sensor; نموذج model form; تصميم design; هندسة engineering; تحليل
analy lysis; اختبار فحص test exam scan screening; قياس مقياس measur meter metry scale; معيار standard criteri; جودة
quality; صيانة maintenance; دورة cycle; عملية process operation; طريقة أسلوب method; نظرية theor; مبدأ principle; علم
science logy ics; معامل coefficient factor; عامل factor agent worker; مؤشر index indicator; معدل rate; نسبة ratio rate
percent; مستوى level; درجة degree grade; نقطة point; خط line; مجال حقل field; وقت زمن time; فترة مدة period term; حد
limit; متوسط average mean; إدارة management administration; تخطيط planning graph gram; خطة plan; سياسة polic; مشروع
project; تطوير تنمية develop; تقييم assess evaluat valuation; مراقبة رصد رقابة monitor control surveillance; تدقيق
مراجعة audit review; تقرير report; دراسة study; أداء performance; مخاطر خطر risk hazard; مورد resource supplier; سلسلة
chain series; توريد إمداد supply; إنتاج منتج ناتج product; عميل customer client; علاقة relation; أعمال business; عمل
work labo action; منظمة organi; وكالة agency; هيئة authority commission agency tribunal; مجلس council board; اتحاد
union federation association; جمعية رابطة association society assembly; لجنة committee commission; معهد institut; مركز
مركزي cent; مؤسسة foundation corporation institut enterprise; شركة company corporation; مجموعة group set; مكتب office
bureau; جامعة universit; بنك مصرف bank; صندوق fund box; سوق market; تحالف alliance; منتدى forum; مؤتمر conference;
جائزة award prize; مبادرة initiative; دولي international; عالمي world global; وطني national; أمريكي americ; أوروبي
europ; عام general public; خاص private special; محلي local domestic; اجتماعي social; اقتصاد اقتصادي econom; مالي تمويل
financ fiscal; مال capital money; نقد نقدي cash monetary; تدفق flow; استثمار invest; أصل asset; سهم share stock
equity; سند bond note bill; قرض loan; دين debt; ائتمان credit; اعتماد credit accredit; فائدة interest; سعر price rate;
قيمة value; تكلفة cost; ربح profit earning; خسارة loss; عائد return yield; دخل income; ضريبة tax; حساب account; محاسبة
accounting; قائمة statement list; ميزان ميزانية balance budget; دفع payment; تأمين insurance; تجارة تجاري trade
commerc; بيع sale; شراء purchas; صرف exchange; هامش margin; عقد contract; اتفاقية اتفاق agreement convention; معاهدة
treaty; مذكرة memorand note; خطاب letter; شهادة certif; رخصة ترخيص licen; قانون law act code; حق right; ملكية property
ownership equity; شرط بند clause condition term; ضمان guarantee warrant assurance; التزام obligation commitment;
مسؤولية liabilit responsib; تعويض compensat damages indemn; إخلال خرق breach; إنهاء فسخ terminat; إشعار إخطار notice
notif; أمر order; طلب request demand; محكمة court tribunal; تحكيم arbitra; تسوية settle; نزاع dispute; طرف party; عدم
غير non un in dis; مكافحة مضاد anti counter; مرض داء disease; متلازمة syndrome; اضطراب disorder; التهاب itis inflam;
اعتلال pathy; سرطان cancer carcinoma; ورم tumo oma; فيروس virus; عدوى infect; فشل قصور failure insufficien hypo; نقص
انخفاض deficien hypo penia low; فرط ارتفاع hyper high; ضغط pressure tension compress; تصلب sclero; تليف fibros cirrho;
انسداد obstruct embol; نوبة attack; حمى fever; ألم pain algia; علاج therap treatment; جراحة surg; استئصال ectomy;
تنظير منظار scop; تصوير imaging graphy; زراعة زرع transplant implant cultur; لقاح vaccin; دواء drug medic; جرعة dose;
حمض acid; هرمون hormone; بروتين protein; إنزيم enzyme; فيتامين vitamin; مستقبل receptor; مثبط inhibitor; غدة gland;
عصب عصبي nerv neur; دم دموي blood emia hem; قلب قلبي heart cardi; كلى كلية كلوي kidney renal nephr; كبد liver hepat;
رئة رئوي lung pulmon pneum; دماغ دماغي brain cerebr encephal; عظم bone oste; شريان arter; وريد vein ven; عضلة musc
myo; جلد skin derm; مناعة مناعي immun; تنفس تنفسي respirat; مزمن chronic; حاد acute; صحة صحي health; طب طبي medic;
رعاية عناية care; أشعة إشعاع ray radi; غذاء غذائي food diet; ماء مياه water hydro; غاز gas; بيئة بيئي environment;
حيوي bio; نووي nucle; أثر تأثير effect impact; تفاعل reaction interact; مادة material substance matter
"""
# Units, money and file formats, which stand in brackets as glosses do. Case matters: ML is a term.
NOT_TERMS = frozenset(
    [
        "mg",
        "kg",
        "g",
        "ml",
        "mL",
        "dl",
        "dL",
        "l",
        "L",
        "mm",
        "cm",
        "km",
        "mmol",
        "mmHg",
        "mcg",
        "IU",
        "kW",
        "kWh",
        "kV",
        "MW",
        "Hz",
        "kHz",
        "MHz",
        "GHz",
        "KB",
        "MB",
        "GB",
        "TB",
        "Mbps",
        "rpm",
        "ppm",
        "USD",
        "EUR",
        "GBP",
        "AED",
        "PDF",
        "pdf",
        "DOC",
        "DOCX",
        "XLS",
        "XLSX",
        "CSV",
        "JPG",
        "JPEG",
        "PNG",
        "ZIP",
        "www",
        "http",
        "https",
    ]
)


def english_for(lemma: int, stem: str) -> tuple[str, ...]:
    """Parts of the English words for a lemma's hash, or else for a stem."""
    return _english().get(lemma) or _english().get(stem, ())


@cache
def _english() -> dict[int | str, tuple[str, ...]]:
    found: dict[int | str, tuple[str, ...]] = {}
    for pair in map(str.split, _PAIRS.split(";")):
        arabic = [fold(word) for word in pair if not word.isascii()]
        found |= dict.fromkeys([*arabic, *hash_words(arabic).tolist()], tuple(filter(str.isascii, pair)))
    return found
