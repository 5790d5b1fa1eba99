' Written by warsheet, which replaces this module: keep your own macros in another.
Option Explicit

' "warsheet install excel" copies xlwings' DLL to these names, so that a workbook suits any version of it.
#If Win64 Then
    Private Const WarsheetLibrary As String = "warsheet64.dll"
    Private Declare PtrSafe Function XLPyDLLActivateAuto Lib "warsheet64.dll" (ByRef server As Variant, ByVal commandLine As String, ByVal mode As Long) As Long
#Else
    Private Const WarsheetLibrary As String = "warsheet32.dll"
    Private Declare PtrSafe Function XLPyDLLActivateAuto Lib "warsheet32.dll" (ByRef server As Variant, ByVal commandLine As String, ByVal mode As Long) As Long
#End If
Private Declare PtrSafe Function LoadLibraryA Lib "kernel32" (ByVal path As String) As LongPtr

Private Const WarsheetOptions As String = "$options"
Private Const WarsheetManyRows As Long = 20000

Private WarsheetCommand As String
Private WarsheetFault As String
Private WarsheetFailedAt As Double

Private Function WarsheetCall(ByVal functionName As String, ByVal arguments As Variant) As Variant
    Dim XLPy As Variant
    If WarsheetConnect(XLPy) Then
        ' An error left unhandled here would also end the macro that made Excel calculate.
        WarsheetCall = CVErr(2015)
        On Error Resume Next
        ' No workbook is handed over, since xlwings would look in its sheets for code.
        WarsheetCall = WarsheetAnswer(XLPy.CallUDF("$module", functionName, arguments))
    ElseIf functionName = "WG_WHY" Then
        WarsheetCall = "Excel cannot start warsheet; run: warsheet doctor. " & WarsheetFault
    Else
        WarsheetCall = CVErr(2029)
    End If
End Function

Private Function WarsheetConnect(ByRef XLPy As Variant) As Boolean
    ' Without the pause of ten seconds, a broken set-up would start Python once for every cell.
    If Abs(CDbl(Now) - WarsheetFailedAt) * 86400 < 10 Then Exit Function
    On Error GoTo Failed
    If WarsheetCommand = "" Then WarsheetCommand = WarsheetPrepare(Environ("USERPROFILE") & "\.warsheet\")
    If XLPyDLLActivateAuto(XLPy, WarsheetCommand, 1) <> 0 Then Err.Raise 1000, , CStr(XLPy)
    WarsheetConnect = True
    Exit Function
Failed:
    WarsheetFault = Err.Description
    WarsheetFailedAt = CDbl(Now)
    WarsheetCommand = ""
End Function

' The user's own settings are all that is read: no workbook has a say in what runs or where it looks for code.
Private Function WarsheetPrepare(ByVal folder As String) As String
    Dim setting As Variant
    setting = Split(WarsheetFirstLine(folder & "warsheet.conf"), """")
    If LoadLibraryA(folder & WarsheetLibrary) = 0 Then Err.Raise 1000, , WarsheetLibrary & " is missing."
    WarsheetPrepare = """" & setting(3) & """ " & WarsheetOptions
End Function

Private Function WarsheetFirstLine(ByVal path As String) As String
    Dim handle As Integer, firstLine As String
    handle = FreeFile
    Open path For Input As #handle
    If Not EOF(handle) Then Line Input #handle, firstLine
    Close #handle
    WarsheetFirstLine = firstLine
End Function

' Values go, not ranges: Python would have to call back into Excel for each range.
Private Function WarsheetValue(Optional ByVal argument As Variant) As Variant
    Dim used As Range, height As Long
    If IsMissing(argument) Then
        WarsheetValue = Empty
    ElseIf Not IsObject(argument) Then
        WarsheetValue = argument
    ElseIf argument.Areas.Count > 1 Then
        WarsheetValue = CVErr(2015)
    Else
        height = argument.Rows.Count
        If height > WarsheetManyRows Then
            Set used = argument.Worksheet.UsedRange
            If used.Row + used.Rows.Count - argument.Row < height Then height = used.Row + used.Rows.Count - argument.Row
            If height < WarsheetManyRows Then height = WarsheetManyRows
        End If
        WarsheetValue = argument.Resize(height).Value2
    End If
End Function

Private Function WarsheetAnswer(ByVal answer As Variant) As Variant
    Dim down As Long, across As Long
    If Not IsArray(answer) Then
        answer = WarsheetCell(answer)
    ElseIf WarsheetHasRows(answer) Then
        For down = LBound(answer, 1) To UBound(answer, 1)
            For across = LBound(answer, 2) To UBound(answer, 2)
                answer(down, across) = WarsheetCell(answer(down, across))
            Next
        Next
    Else
        For across = LBound(answer) To UBound(answer)
            answer(across) = WarsheetCell(answer(across))
        Next
    End If
    WarsheetAnswer = answer
End Function

' xlwings gives a single row as a flat array.
Private Function WarsheetHasRows(ByRef answer As Variant) As Boolean
    On Error GoTo Flat
    WarsheetHasRows = UBound(answer, 2) >= LBound(answer, 2)
Flat:
End Function

Private Function WarsheetCell(ByVal cell As Variant) As Variant
    WarsheetCell = cell
    If VarType(cell) <> vbString Then Exit Function
    Select Case cell
$errors
    End Select
End Function
