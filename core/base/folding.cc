#include <algorithm>
#include <boost/locale/utf.hpp>
#include <iterator>

#include "base/spelling.h"
#include "base/text.h"

namespace odh {
namespace {

namespace utf = boost::locale::utf;

/// Capitals from `first` to `last`, every `step`, whose small letters lie `offset` further on.
struct Capitals {
  char32_t first, last;
  int offset;
  unsigned step = 1;
};
constexpr Capitals kCapitals[] = {
    {'A', 'Z', 32},         {0xc0, 0xd6, 32},       {0xd8, 0xde, 32},     {0x100, 0x12e, 1, 2},
    {0x132, 0x136, 1, 2},   {0x139, 0x147, 1, 2},   {0x14a, 0x176, 1, 2}, {0x178, 0x178, -121},
    {0x179, 0x17d, 1, 2},   {0x1a0, 0x1a4, 1, 2},   {0x1af, 0x1af, 1},    {0x1cd, 0x1db, 1, 2},
    {0x1de, 0x1ee, 1, 2},   {0x1f8, 0x21e, 1, 2},   {0x222, 0x232, 1, 2}, {0x386, 0x386, 38},
    {0x388, 0x38a, 37},     {0x38c, 0x38c, 64},     {0x38e, 0x38f, 63},   {0x391, 0x3ab, 32},
    {0x3c2, 0x3c2, 1},      {0x400, 0x40f, 80},     {0x410, 0x42f, 32},   {0x460, 0x480, 1, 2},
    {0x48a, 0x4be, 1, 2},   {0x4c1, 0x4cd, 1, 2},   {0x4d0, 0x52e, 1, 2}, {0x531, 0x556, 48},
    {0x1e00, 0x1e94, 1, 2}, {0x1ea0, 0x1efe, 1, 2}, {0xff21, 0xff3a, 32}};

using Letters = std::pair<char32_t, std::u32string_view>;

/// The letters that fold to others outside those runs. All that can spell an ASCII name are here.
constexpr Letters kOddLetters[] = {
    {0xdf, U"ss"},    {0x131, U"i"},   {0x17f, U"s"},   {0x1e9e, U"ss"}, {0x212a, U"k"},
    {0x212b, U"å"},   {0xfb00, U"ff"}, {0xfb01, U"fi"}, {0xfb02, U"fl"}, {0xfb03, U"ffi"},
    {0xfb04, U"ffl"}, {0xfb05, U"st"}, {0xfb06, U"st"}};

/// For each combining mark, pairs of a letter and that letter with the mark.
constexpr Letters kAccents[] = {
    {0x300, U"aàeèiìoòuùüǜnǹеѐиѝēḕōṑwẁâầăằêềôồơờưừyỳ"},
    {0x301,
     U"aáeéiíoóuúyýcćlĺnńrŕsśzźüǘgǵåǻæǽøǿϊΐαάεέηήιίϋΰοόυύωώϒϓгѓкќçḉēḗïḯkḱmḿõṍōṓpṕũṹ"
     U"wẃâấăắêếôốơớưứ"},
    {0x302, U"aâeêiîoôuûcĉgĝhĥjĵsŝwŵyŷzẑạậẹệọộ"},
    {0x303, U"aãnñoõiĩuũvṽâẫăẵeẽêễôỗơỡưữyỹ"},
    {0x304, U"aāeēiīoōuūüǖäǟȧǡæǣǫǭöȫõȭȯȱyȳиӣуӯgḡḷḹṛṝ"},
    {0x306, U"aăeĕgğiĭoŏuŭийуўжӂаӑеӗȩḝạặ"},
    {0x307, U"cċeėgġzżaȧoȯbḃdḋfḟhḣmṁnṅpṗrṙsṡśṥšṧṣṩtṫwẇxẋyẏ"},
    {0x308, U"aäeëiïoöuüyÿιϊυϋϒϔеёіїаӓәӛжӝзӟиӥоӧөӫэӭуӱчӵыӹhḧõṏūṻwẅxẍtẗ"},
    {0x309, U"aảâẩăẳeẻêểiỉoỏôổơởuủưửyỷ"},
    {0x30a, U"aåuůwẘyẙ"},
    {0x30b, U"oőuűуӳ"},
    {0x30c, U"cčdďeělľnňrřsštťzžaǎiǐoǒuǔüǚgǧkǩʒǯjǰhȟ"},
    {0x30f, U"aȁeȅiȉoȍrȑuȕѵѷ"},
    {0x311, U"aȃeȇiȋoȏrȓuȗ"},
    {0x31b, U"oơuư"},
    {0x323, U"bḅdḍhḥkḳlḷmṃnṇrṛsṣtṭvṿwẉzẓaạeẹiịoọơợuụưựyỵ"},
    {0x324, U"uṳ"},
    {0x325, U"aḁ"},
    {0x326, U"sștț"},
    {0x327, U"cçgģkķlļnņrŗsştţeȩdḑhḩ"},
    {0x328, U"aąeęiįuųoǫ"},
    {0x32d, U"dḓeḙlḽnṋtṱuṷ"},
    {0x32e, U"hḫ"},
    {0x330, U"eḛiḭuṵ"},
    {0x331, U"bḇdḏkḵlḻnṉrṟtṯzẕhẖ"},
    {0x3099,
     U"かがきぎくぐけげこごさざしじすずせぜそぞただちぢつづてでとどはばひびふぶへべほぼ"
     U"うゔゝゞカガキギクグケゲコゴサザシジスズセゼソゾタダチヂツヅテデトドハバヒビフブ"
     U"ヘベホボウヴワヷヰヸヱヹヲヺヽヾ"},
    {0x309a, U"はぱひぴふぷへぺほぽハパヒピフプヘペホポ"},
};

std::u32string_view look_up(const auto& table, char32_t point) {
  const auto found = std::ranges::find(table, point, &Letters::first);
  return found == std::end(table) ? std::u32string_view() : found->second;
}

char32_t small_letter(char32_t point) {
  for (const Capitals& run : kCapitals) {
    if (point >= run.first && point <= run.last && (point - run.first) % run.step == 0) {
      return point + run.offset;
    }
  }
  return point;
}

/// HFS+ leaves these out when it compares names.
bool is_ignorable(char32_t point) {
  return (point >= 0x200c && point <= 0x200f) || (point >= 0x202a && point <= 0x202e) ||
         (point >= 0x206a && point <= 0x206f) || point == 0xfeff;
}

/// The one character that two make, or 0.
char32_t composed(char32_t base, char32_t mark) {
  constexpr char32_t kSyllables = 0xac00, kLastSyllable = 0xd7a3, kVowels = 21, kFinals = 28;
  if (base >= 0x1100 && base <= 0x1112 && mark >= 0x1161 && mark <= 0x1175) {
    return kSyllables + ((base - 0x1100) * kVowels + mark - 0x1161) * kFinals;
  }
  if (base >= kSyllables && base <= kLastSyllable && (base - kSyllables) % kFinals == 0 &&
      mark >= 0x11a8 && mark <= 0x11c2) {
    return base + mark - 0x11a7;
  }
  const std::u32string_view pairs = look_up(kAccents, mark);
  for (std::size_t at = 0; at < pairs.size(); at += 2) {
    if (pairs[at] == base) return pairs[at + 1];
  }
  return 0;
}

}  // namespace

std::string folded(std::string_view text, System system) {
  if (system == System::gnu_linux) return std::string(text);
  if (std::ranges::all_of(text, [](char c) { return (c & 0x80) == 0; })) return to_lower(text);
  const bool macos = system == System::macos;
  std::u32string points;
  for (const char32_t point : code_points(text)) {
    if (macos && is_ignorable(point)) continue;
    if (const char32_t both = macos && !points.empty() ? composed(points.back(), point) : 0) {
      points.back() = both;
    } else if (const std::u32string_view letters = look_up(kOddLetters, point); !letters.empty()) {
      points += letters;
    } else {
      points += small_letter(point);
    }
  }
  std::string out;
  for (const char32_t point : points) utf::utf_traits<char>::encode(point, std::back_inserter(out));
  return out;
}

}  // namespace odh
